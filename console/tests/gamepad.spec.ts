// A gamepad, which stands in for the browser's own.

import type { Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { button, endedRows, expectState, headYaw, notice, pose } from "./operator";
import { Proxy } from "./proxy";

declare const pad: { axes: number[]; buttons: { pressed: boolean }[]; readings: number };

const BACK = 8;

test.use({ webgl: false });

test.beforeEach(({ page }) =>
  page.addInitScript(() => {
    const buttons = Array.from({ length: 17 }, () => ({ pressed: false }));
    const stub = { connected: true, mapping: "standard", axes: [0, 0, 0, 0], buttons, readings: 0 };
    Object.assign(window, { pad: stub });
    navigator.getGamepads = () => {
      stub.readings++;
      return [null, stub as unknown as Gamepad];
    };
  }),
);

async function awaitReading(page: Page): Promise<void> {
  const readings = () => page.evaluate(() => pad.readings);
  const before = await readings();
  await expect.poll(readings).toBeGreaterThan(before);
}

async function hold(page: Page, index: number): Promise<void> {
  await page.evaluate((pressed) => (pad.buttons[pressed] = { pressed: true }), index);
}

async function push(page: Page, axes: number[]): Promise<void> {
  await page.getByText("Gamepad ready").waitFor();
  // A stick counts only once it has been seen at rest.
  await awaitReading(page);
  await page.evaluate((pushed) => (pad.axes = pushed), axes);
}

test("a held button presses the app's button once, and Back stops the robot on any page", async ({
  open,
  robot,
  sent,
}) => {
  const page = await open();
  await button(page, "Hello").getByText("A", { exact: true }).waitFor();
  await hold(page, 0);
  await expect(endedRows(page)).toHaveText([/Done.*Hello/]);
  expect(sent.frames()).toHaveLength(1);

  await page.getByRole("link", { name: "Traces" }).click();
  await hold(page, BACK);
  await expectState(robot).toMatchObject({ stopped: true });
});

test("the right stick steers the gaze, and gives it back afterwards", async ({ open, robot }) => {
  const page = await open();
  await push(page, [0, 0, 1, 0]);
  await expect.poll(() => headYaw(page, robot)).toBeGreaterThan(0.6);
  await expectState(robot).toMatchObject({ held: ["gaze"] });
  await push(page, [0, 0, -1, 0]);
  await expect.poll(() => headYaw(page, robot)).toBeLessThan(-0.6);

  await push(page, [0.05, 0, 0.1, -0.1]);
  await expectState(robot).toEqual(expect.objectContaining({ held: [], objects: {} }));
  await expect.poll(() => headYaw(page, robot)).toBeGreaterThan(-0.3);
});

test.describe("on a body with a base", () => {
  test.use({ bodyName: "mobile" });

  test("the left stick drives forward, back and round", async ({ open, robot }) => {
    const page = await open();
    const base = async (axis: 0 | 2) => (await pose(page, robot)).base[axis];
    await push(page, [0, -1, 0, 0]);
    await expect.poll(() => base(0)).toBeGreaterThan(1.5);
    await push(page, [0, 1, 0, 0]);
    await expect.poll(() => base(0)).toBeLessThan(0.5);
    expect(Math.abs(await base(2))).toBeLessThan(0.2);
    await push(page, [-1, 0, 0, 0]);
    await expect.poll(() => base(2), { intervals: [100] }).toBeGreaterThan(1);

    await push(page, [0, 0, 0, 0]);
    await expectState(robot).toMatchObject({ open_requests: 0 });
    await expect(endedRows(page)).toHaveCount(0);
  });

  test("while another window has the keyboard, the gamepad can only stop", async ({ open, robot, sent }) => {
    const page = await open();
    await push(page, [0, -1, 0, 0]);
    await expect.poll(() => sent.frames("SocialNavigationHIF")).not.toHaveLength(0);
    await page.evaluate(() => (document.hasFocus = () => false));
    await expect(page.getByText("Click this page to use the gamepad")).toBeVisible();
    await expectState(robot).toMatchObject({ open_requests: 0 });

    await hold(page, 0);
    await hold(page, BACK);
    await expectState(robot).toMatchObject({ stopped: true });
    expect(sent.frames("StyledBehaviorHIF")).toEqual([]);
  });

  test("the base stops when the link stalls, and waits for the stick to be let go", async ({
    page,
    sent,
    context,
    robot,
  }) => {
    const link = new Proxy();
    await link.start(robot.url);
    const onlooker = await context.newPage();
    await onlooker.goto(`${robot.url}/api/health`);
    const distance = async () => (await pose(onlooker, robot)).base[0];
    await page.goto(`${link.url}/#token=${robot.token}`);
    await page.locator("[data-link=live]").waitFor();
    await push(page, [0, -1, 0, 0]);
    await expect.poll(distance).toBeGreaterThan(0.3);

    link.stall("up", "down");
    await expect(notice(page, "The link is lost")).toBeVisible();
    await expectState(robot).toMatchObject({ open_requests: 0 });
    // Or the last step would run when a shorter stall ends, though the stick had been let go.
    const cancelled = sent.frames("ControlHIF").map(({ properties }) => properties.request);
    expect(cancelled).toEqual(sent.frames("SocialNavigationHIF").map(({ id }) => id));
    const stoppedAt = await distance();
    link.resume();
    await page.locator("[data-link=live]").waitFor();
    await page.waitForTimeout(1500);
    expect(await distance()).toBeCloseTo(stoppedAt, 1);
    link.close();
  });
});
