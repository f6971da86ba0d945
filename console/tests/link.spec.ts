// A link that stalls, drops and comes back (field fault L1).

import { test as base, expect } from "./fixtures";
import { button, endedRows, ending, expectState, feedback, messages, notice, speak } from "./operator";
import { Proxy } from "./proxy";

const test = base.extend<{ link: Proxy }>({
  link: async ({ page, robot, sent }, use) => {
    const link = new Proxy();
    await link.start(robot.url);
    await page.goto(`${link.url}/#token=${robot.token}`);
    await expect(page.getByRole("status", { name: "Link" })).toHaveText("Live");
    await button(page, "Hello").waitFor();
    expect(sent.frames()).toEqual([]);
    await use(link);
    link.close();
  },
});

test.use({ webgl: false });

test("a click in flight when the link stalls for ten seconds is neither doubled nor run late", async ({
  page,
  robot,
  link,
  sent,
}) => {
  link.stall("up", "down");
  await page.keyboard.press("h");
  await expect(notice(page, "The link has stalled")).toBeVisible();

  await button(page, "Goodbye").click();
  await expect(messages(page)).toContainText("“Goodbye” was not sent");
  await page.waitForTimeout(9000);
  await expect(notice(page, "The link is lost")).toBeVisible();
  link.resume();

  await expect(messages(page)).toContainText("“Hello” was not run");
  await expect(notice(page, "The link")).toBeHidden();
  expect(sent.frames()).toHaveLength(1);
  await expect(feedback(robot, sent.frames()[0].id)).rejects.toThrow("404");

  await button(page, "Yes").click();
  await expect.poll(() => sent.frames()).toHaveLength(2);
  expect((await ending(robot, sent.frames()[1].id)).type).toBe("ActionSucceededHIF");
});

test("a line that a short stall held up is refused as late, and comes back to the field", async ({
  page,
  robot,
  link,
  sent,
}) => {
  await page.getByLabel("Text to speak").fill("Better never than late.");
  link.stall("up");
  await page.keyboard.press("Enter");
  await page.waitForTimeout(2500);
  link.resume();

  await expect(messages(page)).toContainText("“Better never than late.” was not run");
  await expect(page.getByLabel("Text to speak")).toHaveValue("Better never than late.");
  await expect(feedback(robot, sent.frames()[0].id)).rejects.toThrow("404");
});

test("a simulated person says a line once, however often Enter is pressed on a slow link", async ({
  page,
  robot,
  link,
  sent,
}) => {
  await robot.send({ type: "PersonStateHIF", properties: { id: "ada", x: 2, y: 0 } });
  await page.getByRole("tab", { name: "Simulation" }).click();
  await page.getByLabel("What they say").fill("Hello.");
  link.stall("up");
  for (let press = 0; press < 2; press++) await page.keyboard.press("Enter");
  link.resume();

  await button(page, "Leave").click();
  await expect.poll(() => sent.frames("PersonStateHIF")).toHaveLength(1);
  expect(sent.frames("TextHIF")).toHaveLength(1);
});

test("a click whose answer was lost runs once, and the operator is told so", async ({ page, robot, link, sent }) => {
  link.stall("down");
  await page.keyboard.press("1");
  await expect(notice(page, "The link is lost")).toBeVisible();
  link.resume();

  await expect(messages(page)).toContainText("“Joy” arrived in time");
  expect(sent.frames()).toHaveLength(1);
  expect((await ending(robot, sent.frames()[0].id)).type).toBe("ActionSucceededHIF");
});

test("a stop on a dead link says that it is not confirmed, and still applies when the link returns", async ({
  page,
  robot,
  link,
}) => {
  link.stall("up", "down");
  await page.keyboard.press("Escape");
  await expect(notice(page, "The stop is not confirmed")).toBeVisible();
  await expect(notice(page, "The link is lost")).toBeVisible();
  link.resume();

  await expectState(robot).toMatchObject({ stopped: true });
  await expect(notice(page, "The robot is stopped")).toBeVisible();
  await expect(notice(page, "The stop is not confirmed")).toBeHidden();
});

test("a stop that a cut link lost is sent until it arrives, and not after its release", async ({
  page,
  robot,
  link,
}) => {
  link.cut();
  await expect(notice(page, "The link is lost")).toBeVisible();
  await page.keyboard.press("Escape");
  await expect(notice(page, "The stop is not confirmed")).toBeVisible();
  link.resume();
  await expectState(robot).toMatchObject({ stopped: true });
  await expect(notice(page, "The stop is not confirmed")).toBeHidden();

  await expect(page.getByRole("status", { name: "Link" })).toHaveText("Live");
  await button(page, "Release").click();
  await button(page, "Joy").click();
  await expect(endedRows(page)).toHaveText([/Done/]);
});

test("a stop is not taken for granted because the page still shows an earlier one", async ({ page, robot, link }) => {
  await page.keyboard.press("Escape");
  await expect(notice(page, "The robot is stopped")).toBeVisible();
  link.stall("up", "down");
  await robot.send({ type: "EmergencyReleaseHIF" });
  await page.keyboard.press("Escape");
  await expect(notice(page, "The stop is not confirmed")).toBeVisible();

  link.cut();
  link.resume();
  await expectState(robot).toMatchObject({ stopped: true });
});

test("the page says when the robot has shut down, and keeps a line that it cannot send", async ({ open, robot }) => {
  const page = await open();
  await robot.shutDown();
  await expect(notice(page, "The robot has shut down")).toBeVisible();

  await speak(page, "Is anyone there?");
  await expect(messages(page)).toContainText("was not sent");
  await expect(page.getByLabel("Text to speak")).toHaveValue("Is anyone there?");
});
