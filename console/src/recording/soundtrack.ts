// Plays a rehearsal's sound from any point, at any speed.

/** Browsers allow a page only a few of these. */
let context: AudioContext | undefined;

export class Soundtrack {
  private buffer: AudioBuffer | null = null;
  private source: AudioBufferSourceNode | null = null;

  constructor(base64: string) {
    const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
    context ??= new AudioContext();
    // The picture is still of use in a browser that cannot decode the sound.
    context.decodeAudioData(bytes.buffer).then((buffer) => (this.buffer = buffer), console.warn);
  }

  /** Starts it unless it plays already. Call it for each picture: sound may be decoded or allowed only later. */
  keepPlaying(position: number, speed: number): void {
    if (this.source || !this.buffer || !context) return;
    if (context.state !== "running") return void context.resume();
    this.source = new AudioBufferSourceNode(context, { buffer: this.buffer, playbackRate: speed });
    this.source.connect(context.destination);
    this.source.start(0, Math.max(0, position));
  }

  stop(): void {
    this.source?.stop();
    this.source = null;
  }
}
