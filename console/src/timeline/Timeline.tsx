// The timeline of the running robot.

import { useSignal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useMemo } from "preact/hooks";
import { call, Refused } from "../api/http";
import type { OutputFrame, Story } from "../api/types";
import { inputs, now, outputs, state } from "../link/live";
import { type Bar, barsOf } from "./bars";
import { Chart } from "./Chart";
import { gatherRequests, gatherStops, type Inputs, type RequestLife, type Stretch } from "./requests";
import { Viewport } from "./viewport";

/** Milliseconds. However fast frames come, the bars are worked out no oftener. */
const REDRAW_EVERY = 125;
const STORY_EVERY = 500;

interface Drawing {
  /** The frames that it was made from. */
  read: { outputs: readonly OutputFrame[]; inputs: Inputs };
  lives: RequestLife[];
  bars: Bar[];
  stops: Stretch[];
  /** Whether it changes with time alone. */
  isMoving: boolean;
}

export function LiveTimeline(): JSX.Element {
  // Another run has other times and other requests.
  return <RunTimeline key={state.value?.run} />;
}

function RunTimeline(): JSX.Element {
  const chosen = useSignal<string | null>(null);
  const view = useMemo(() => new Viewport(true, () => [0, now()]), []);
  const drawing = useSignal(useMemo(draw, []));

  useEffect(() => {
    const timer = setInterval(() => {
      const { read, isMoving } = drawing.peek();
      const hasNews = read.outputs !== outputs.peek() || read.inputs !== inputs.peek();
      if (!document.hidden && (hasNews || isMoving)) drawing.value = draw();
    }, REDRAW_EVERY);
    return () => clearInterval(timer);
  }, [drawing]);

  const { lives, bars, stops } = drawing.value;
  const isFollowing = view.isFollowing.value;
  return (
    <Chart
      {...{ lives, bars, stops, view, chosen }}
      time={now}
      story={useStory(chosen.value)}
      empty="Whatever the robot is asked to do appears here, channel by channel. Choose an action to see why it played as it did."
    >
      <button class={isFollowing ? "" : "primary"} onClick={() => (view.isFollowing.value = !isFollowing)}>
        {isFollowing ? "Pause view" : "Follow now"}
      </button>
    </Chart>
  );
}

function draw(): Drawing {
  const read = { outputs: outputs.peek(), inputs: inputs.peek() };
  const t = now();
  const open = new Set(state.peek()?.requests.map((request) => request.id));
  const oldest = read.outputs[0]?.timestamp ?? 0;
  // An old request whose feedback is no longer kept would seem to wait for ever.
  const isKnown = ({ id, startedAt, ending, arrivedAt }: RequestLife): boolean =>
    startedAt !== null || (ending ? ending.outcome !== "succeeded" : open.has(id)) || arrivedAt >= oldest;
  const lives = gatherRequests(read.outputs, read.inputs).filter(isKnown);
  const stops = gatherStops(read.inputs);
  const bars = lives.flatMap((life) => barsOf(life, t));
  return { read, lives, bars, stops, isMoving: lives.some((life) => !life.ending) };
}

/** Asks again until the request has ended. */
function useStory(id: string | null): Story | string | null {
  const told = useSignal<{ id: string; story: Story | string } | null>(null);
  useEffect(() => {
    if (id === null) return;
    const stop = new AbortController();
    let timer: number | undefined;
    const ask = async (): Promise<void> => {
      try {
        const story = await call<Story>("GET", `requests/${encodeURIComponent(id)}/story`, undefined, stop.signal);
        told.value = { id, story };
        if (story.has_ended) return;
      } catch (error) {
        if (stop.signal.aborted) return;
        if (error instanceof Refused && error.status === 404) {
          told.value = { id, story: "The robot no longer remembers this request. Its trace has the explanation." };
          return;
        }
        if (told.value?.id !== id) told.value = { id, story: "The robot does not answer. Trying again…" };
      }
      if (!stop.signal.aborted) timer = setTimeout(ask, STORY_EVERY);
    };
    void ask();
    return () => {
      stop.abort();
      clearTimeout(timer);
    };
  }, [id, told]);
  return told.value?.id === id ? told.value.story : null;
}
