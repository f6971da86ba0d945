// Plays one sound through WebAudio, and knows which moment of it is leaving the loudspeaker.

export interface PlayOrder {
  goal: number;
  volume: number;
  /** Seconds into the whole sound at which the samples begin. */
  from: number;
  sample_rate: number;
}

/** Seconds ahead at which a sound is scheduled, so that it starts when it was told to. */
const LEAD = 0.02;
/** Seconds over which the volume changes. A step would click. */
const FADE = 0.015;

/** Seconds from an order to play until it is heard. */
export function latencyOf(context: AudioContext): number {
  return LEAD + outputDelay(context);
}

export class Playback {
  private readonly source: AudioBufferSourceNode;
  private readonly gain: GainNode;
  private readonly startsAt: number;
  private readonly duration: number;

  constructor(
    private readonly context: AudioContext,
    private readonly order: PlayOrder,
    bytes: ArrayBuffer,
  ) {
    const samples = new DataView(bytes);
    const count = Math.floor(bytes.byteLength / 2);
    const buffer = context.createBuffer(1, Math.max(count, 1), order.sample_rate);
    const channel = buffer.getChannelData(0);
    for (let index = 0; index < count; index++) channel[index] = samples.getInt16(index * 2, true) / 32768;
    this.duration = buffer.duration;
    this.source = new AudioBufferSourceNode(context, { buffer });
    this.gain = new GainNode(context, { gain: order.from > 0 ? 0 : order.volume });
    this.source.connect(this.gain).connect(context.destination);
    this.source.onended = () => this.gain.disconnect();
    this.startsAt = context.currentTime + LEAD;
    this.gain.gain.setTargetAtTime(order.volume, this.startsAt, FADE / 4);
    this.source.start(this.startsAt);
  }

  /** The second of the whole sound that is heard now. */
  position(): number | "not yet" | "over" {
    const played = heardTime(this.context) - this.startsAt;
    if (played < 0) return "not yet";
    return played < this.duration ? this.order.from + played : "over";
  }

  setVolume(volume: number): void {
    this.gain.gain.cancelScheduledValues(this.context.currentTime);
    this.gain.gain.setTargetAtTime(volume, this.context.currentTime, FADE / 4);
  }

  stop(): void {
    this.setVolume(0);
    this.source.stop(this.context.currentTime + 2 * FADE);
  }
}

function outputDelay(context: AudioContext): number {
  // Older Safari has no `outputLatency`.
  return (context.baseLatency || 0) + (context.outputLatency || 0);
}

/** The moment on the context's clock that is heard now. */
function heardTime(context: AudioContext): number {
  const { contextTime, performanceTime } = context.getOutputTimestamp();
  const estimate = context.currentTime - outputDelay(context);
  if (!contextTime || !performanceTime) return estimate;
  const measured = contextTime + (performance.now() - performanceTime) / 1000;
  // Nothing is heard before it is rendered, and a stamp that is a second off is on some other clock.
  return Math.abs(measured - estimate) < 1 ? Math.min(measured, context.currentTime) : estimate;
}
