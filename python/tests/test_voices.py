"""Drivers that play sound, or speak in a voice of their own."""

import time

import pytest

from comity import ActionFailedError, ActionInterruptedError, Driver, Timing
from harness import LONG_SPEECH, drivers, eventually, outputs


class Voice(Driver):
    def __init__(self, seconds, timing=None):
        self.seconds, self.timing, self.said, self.cancelled = seconds, timing, [], []

    def prepare(self, speech):
        return self.timing

    def say(self, speech):
        self.said.append(speech)
        speech.cancelled.wait(self.seconds)

    def cancel(self, goal):
        self.cancelled.append(goal)


class Speaker(Driver):
    def __init__(self):
        self.played = []

    def play(self, sound):
        self.played.append(sound)
        sound.cancelled.wait(sound.duration)


@pytest.fixture
def attach(start, run):
    def attach(driver):
        robot = start("emys")
        run(driver)
        eventually(lambda: drivers(robot))
        return robot

    return attach


def words(action):
    return [progress["word"] for progress in outputs(action, "ActionProgressHIF") if "word" in progress]


def test_a_voice_with_no_timing_gets_words_and_a_gesture_all_the_same(attach):
    voice = Voice(seconds=3)
    robot = attach(voice)
    line = robot.say("“Well”—it's 5€ ... naïve, and/or fine!", gesture="nod", peak_on="fine", tone="warm", volume=0.3)
    line.wait()

    [speech] = voice.said
    assert drivers(robot) == {"Voice": ["speech"]}
    assert words(line) == list(speech.words) == ["Well", "it's", "5€", "naïve", "and/or", "fine"]
    assert (speech.tone, speech.volume, voice.cancelled) == ("warm", 0.3, [])


def test_a_voices_own_timing_places_the_words(attach):
    line = attach(Voice(seconds=2.5, timing=Timing(2.5, [0, 2]))).say("One two")
    assert line.wait_for_word("two").timestamp - line.wait_for_word("One").timestamp == pytest.approx(2, abs=0.4)
    line.wait()


def test_a_voice_that_is_much_slower_than_the_estimate_is_waited_for_and_speaks_once(attach):
    voice = Voice(seconds=3.5)
    line = attach(voice).say("Hi")
    line.wait()
    assert outputs(line, "ActionSucceededHIF")[0]["duration"] > 3
    assert len(voice.said) == 1


def test_a_timing_that_does_not_fit_the_words_is_named(attach):
    with pytest.raises(ActionFailedError, match="expected 2 rising times"):
        attach(Voice(seconds=0, timing=Timing(1, [0]))).say("One two").wait()


def test_a_paused_voice_goes_on_with_what_remains(attach):
    voice = Voice(seconds=60, timing=Timing(60, [0, 0.2, 30]))
    line = attach(voice).say('One, "two", three.')
    line.wait_for_word("two")
    time.sleep(0.2)
    line.pause()
    eventually(lambda: voice.cancelled)
    line.resume()
    eventually(lambda: len(voice.said) == 2)
    assert [speech.text for speech in voice.said] == ['One, "two", three.', '"two", three.']


def test_an_emergency_stop_cuts_the_voice_off(attach):
    voice = Voice(seconds=60)
    robot = attach(voice)
    story = robot.say(LONG_SPEECH)
    story.wait_for_word("This")
    robot.emergency_stop()
    with pytest.raises(ActionInterruptedError):
        story.wait()
    assert eventually(lambda: voice.cancelled) == voice.said


def test_a_voice_that_raises_fails_the_speech_with_its_message(attach):
    class Unlicensed(Driver):
        def say(self, speech):
            raise RuntimeError("no licence")

    with pytest.raises(ActionFailedError, match="no licence"):
        attach(Unlicensed()).say("Hi").wait()


def test_a_speaker_is_given_the_built_in_voice(attach):
    speaker = Speaker()
    robot = attach(speaker)
    line = robot.say("One, two.", volume=0.5)
    line.wait()

    [sound] = speaker.played
    assert (robot.state()["sound"], words(line), sound.volume) == ("Speaker", ["One", "two"], 0.5)
    assert 0.5 < sound.duration < 3 and any(sound.samples)


def test_a_long_sound_follows_the_volume_and_stops_on_a_cancel(attach):
    speaker = Speaker()
    robot = attach(speaker)
    story = robot.say(LONG_SPEECH * 2, volume=0.8)
    story.wait_for_word("This")
    [sound] = speaker.played
    assert len(sound.samples) > 2**20

    robot.send({"type": "ReactiveActionHIF", "properties": {"action": "lower_volume"}})
    eventually(lambda: sound.volume == 0.4)
    story.cancel()
    assert sound.cancelled.wait(30)


def test_a_speaker_that_reports_its_position_holds_the_words_back(attach):
    class Stalling(Driver):
        def play(self, sound):
            sound.position = 0
            time.sleep(1)
            began = time.monotonic()
            while sound.position < sound.duration and not sound.cancelled.wait(0.01):
                sound.position = time.monotonic() - began

    line = attach(Stalling()).say("One, two.")
    line.wait()
    assert line.wait_for_word("two").timestamp - line.feedback[0].timestamp > 1
