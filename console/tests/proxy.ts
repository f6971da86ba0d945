// A TCP proxy in front of the robot, which holds bytes back as a bad wireless link does, or is cut altogether.

import { once } from "node:events";
import { type AddressInfo, connect, createServer, type Socket } from "node:net";

type Direction = "up" | "down";

export class Proxy {
  url = "";
  private readonly server = createServer({ allowHalfOpen: true });
  private readonly sockets: Socket[] = [];
  private stalled: Direction[] = [];
  private isCut = false;
  private held: (() => void)[] = [];

  async start(target: string): Promise<void> {
    this.server.on("connection", (browser) => {
      if (this.isCut) return browser.destroy();
      const robot = connect({ host: "127.0.0.1", port: Number(new URL(target).port), allowHalfOpen: true });
      this.relay("up", browser, robot);
      this.relay("down", robot, browser);
    });
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
  }

  stall(...directions: Direction[]): void {
    this.stalled = directions;
  }

  /** Loses what was held, and hangs up on every connection until it resumes. */
  cut(): void {
    this.isCut = true;
    this.held = [];
    for (const socket of this.sockets.splice(0)) socket.destroy();
  }

  resume(): void {
    this.isCut = false;
    this.stalled = [];
    for (const deliver of this.held.splice(0)) deliver();
  }

  close(): void {
    this.server.close();
    this.cut();
  }

  private relay(direction: Direction, from: Socket, to: Socket): void {
    const pass = (deliver: () => void): unknown =>
      this.stalled.includes(direction) ? this.held.push(deliver) : deliver();
    this.sockets.push(from.setNoDelay());
    from.on("data", (bytes) => pass(() => to.write(bytes)));
    from.on("end", () => pass(() => to.end()));
    from.on("error", () => pass(() => to.destroy()));
  }
}
