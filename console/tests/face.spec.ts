// The full-screen face page.

import type { Page } from "@playwright/test";
import { faceNamed } from "../src/stage/screen/faces";
import { ICONS } from "../src/stage/screen/icons";
import { expect, type Robot, test } from "./fixtures";
import { difference, type Picture, pictureOf, shareOf, SIDE, solidShare, stillOf } from "./pictures";

const screenOf = (page: Page) => page.getByRole("img", { name: "The robot's screen" });
const isLit = ([red, green, blue]: number[]): boolean => Math.max(red, green, blue) > 90;

/** Shows it, and answers the picture. */
async function show(robot: Robot, page: Page, screen: Record<string, string>): Promise<Picture> {
  const properties = { action: "screen", duration: 100, ...screen };
  const request = await robot.send({ type: "PrimitiveActionHIF", properties });
  await expect(screenOf(page)).toHaveAttribute("aria-label", `The robot's screen: ${Object.values(screen).join(", ")}`);
  const picture = await stillOf(screenOf(page));
  await robot.send({ type: "ControlHIF", properties: { command: "cancel", request } });
  return picture;
}

test.describe("a body with a screen", () => {
  test.use({ bodyName: "desktop" });

  test("has a drawing for every face and icon that it lists", async ({ robot }) => {
    const { faces, icons } = (await robot.get("bodies/desktop")).capabilities.display;
    expect(faces.filter((name: string) => !faceNamed(name))).toEqual([]);
    expect(new Set(faces.map((name: string) => JSON.stringify(faceNamed(name)))).size).toBe(faces.length);
    expect([...ICONS.keys()]).toEqual(icons);
  });

  test("draws each icon differently", async ({ robot, open }) => {
    const page = await open("/face");
    const pictures: Picture[] = [];
    for (const icon of ICONS.keys()) {
      const picture = await show(robot, page, { icon });
      expect(shareOf(picture, isLit), icon).toBeGreaterThan(0.005);
      for (const other of pictures) expect(difference(picture, other), icon).toBeGreaterThan(0.01);
      pictures.push(picture);
    }
  });

  test("keeps a face and long hostile text within a screen of any shape", async ({ robot, open }) => {
    const page = await open("/face");
    const text = `<script>alert(1)</script> ${"w".repeat(90)} ${"and so on ".repeat(25)}end`;
    const isEdge = (at: number): boolean =>
      [(at / 4) % SIDE, Math.floor(at / 4 / SIDE)].some((n) => n % (SIDE - 1) === 0);
    for (const [width, height] of [
      [1200, 300],
      [400, 900],
    ] as const) {
      await page.setViewportSize({ width, height });
      for (const screen of [{ text }, { face: "surprise", icon: "heart" }] as Record<string, string>[]) {
        const picture = await show(robot, page, screen);
        expect(shareOf(picture, isLit)).toBeGreaterThan(0.01);
        expect(shareOf(picture, (pixel, at) => isEdge(at) && isLit(pixel))).toBe(0);
      }
    }
    await expect(page.locator(".face script")).toHaveCount(0);
  });

  test("blinks, and moves its mouth as it speaks", async ({ robot, open }) => {
    const screen = screenOf(await open("/face"));
    const rest = await stillOf(screen);
    const isMouth = (at: number): boolean => at / 4 / SIDE > 0.63 * SIDE;
    const mouthChange = async (): Promise<number> =>
      shareOf(await pictureOf(screen), (pixel, at) => isMouth(at) && isLit(pixel) !== isLit(rest.slice(at, at + 3)));
    // A blink is too short to be caught from outside the page.
    const eyes = await screen.evaluate(async (canvas: HTMLCanvasElement) => {
      const [x, y] = [canvas.width / 2 + 0.26 * canvas.height, 0.36 * canvas.height];
      const seen = new Set<boolean>();
      for (const until = performance.now() + 60_000; seen.size < 2 && performance.now() < until;) {
        await new Promise(requestAnimationFrame);
        seen.add((canvas.getContext("2d")?.getImageData(x, y, 1, 1).data[1] ?? 0) > 90);
      }
      return [...seen].map((isOpen) => (isOpen ? "open" : "shut")).sort();
    });
    expect(eyes).toEqual(["open", "shut"]);
    expect(await mouthChange()).toBe(0);
    await robot.send({ type: "StyledSpeechHIF", properties: { text: "Watch my mouth move as I talk. ".repeat(4) } });
    await expect.poll(mouthChange, { intervals: [30] }).toBeGreaterThan(0.003);
  });

  test("hides its controls until it is touched, and remembers that captions are off", async ({ robot, open }) => {
    const page = await open("/face");
    const controls = page.getByRole("toolbar");
    await robot.send({ type: "StyledSpeechHIF", properties: { text: "Here are some words. ".repeat(25) } });
    await expect(page.locator(".captions")).toBeVisible();
    await expect(controls).toHaveCSS("opacity", "0");
    await page.mouse.click(100, 300);
    await controls.getByRole("button", { name: "Captions" }).click();
    await expect(page.locator(".captions")).toHaveCount(0);
    await page.reload();
    await expect(controls.getByRole("button", { name: "Captions" })).toHaveAttribute("aria-pressed", "false");
  });

  test("keeps its face, with a small sign, when the link is lost", async ({ robot, open }) => {
    const page = await open("/face");
    await stillOf(screenOf(page));
    await expect(page.locator(".face-link")).toHaveCount(0);
    await robot.shutDown();
    await expect(page.locator(".face-link")).toHaveText("Reconnecting");
    expect(shareOf(await pictureOf(screenOf(page)), isLit)).toBeGreaterThan(0.01);
  });
});

test("a body with no screen shows its face in 3D", async ({ open }) => {
  const page = await open("/face");
  await expect.poll(async () => solidShare(await pictureOf(page.locator(".stage canvas")))).toBeGreaterThan(0.15);
  await expect(screenOf(page)).toHaveCount(0);
});

test.describe("a face of joints with a panel for text", () => {
  test.use({ bodyName: "avatar" });

  test("shows the panel only while there is text", async ({ robot, open }) => {
    const page = await open("/face");
    expect(shareOf(await show(robot, page, { text: "Room 12" }), isLit)).toBeGreaterThan(0.02);
    await expect(screenOf(page)).toHaveCount(0);
    await expect(page.locator(".stage canvas")).toBeVisible();
  });
});
