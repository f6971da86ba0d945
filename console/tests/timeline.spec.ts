// The live timeline: bars by channel, their outcomes and their explanations.

import type { Locator, Page } from "@playwright/test";
import { expect, test } from "./fixtures";
import { LONG_LINE } from "./operator";

test.use({ webgl: false });

const say = (text: string, more = {}) => ({ type: "StyledSpeechHIF", properties: { text, ...more } });
const gesture = (name: string) => ({ type: "StyledGestureHIF", properties: { gesture: name } });
const timeline = (page: Page): Locator => page.getByRole("region", { name: "Timeline" });
const bar = (page: Page, name: RegExp): Locator => timeline(page).getByRole("button", { name });
const explanation = (page: Page): Locator => page.getByRole("complementary", { name: "Explanation" });

/** Holds the view still, with a minute and more in it, so that a slow machine misses nothing. */
async function holdView(page: Page): Promise<void> {
  for (let step = 0; step < 4; step++) await timeline(page).getByRole("button", { name: "Zoom out" }).click();
  await timeline(page).getByRole("button", { name: "Pause view" }).click();
}

test("each part gets a bar on its channel, and a chosen bar explains itself", async ({ open, robot }) => {
  const page = await open();
  await expect(timeline(page)).toContainText("Whatever the robot is asked to do appears here");
  await holdView(page);
  const id = await robot.send({
    type: "StyledBehaviorHIF",
    properties: { speech: { text: "That is exactly right." }, gesture: { type: "nod", peak_on: "exactly" } },
  });

  await expect(bar(page, /^Voice: “That is exactly right.”, succeeded/)).toBeVisible();
  await bar(page, /^Head: nod, succeeded/).click();
  await expect(bar(page, /^Head: nod/).locator(".bar-stroke")).toHaveCount(1);
  await expect(explanation(page)).toContainText("Succeeded as");
  const story = await robot.get(`requests/${id}/story`);
  const told: string[] = story.lines.map((line: { text: string }) => line.text);
  await expect(explanation(page).locator("li > span")).toHaveText(told);
});

test("a request waits in the queue, and its explanation grows as it is played", async ({ open, robot }) => {
  const page = await open();
  await holdView(page);
  const first = await robot.send(say(LONG_LINE));
  await robot.send(say("My turn."));

  await expect(bar(page, /^Voice: “This line.*playing/)).toBeVisible();
  await bar(page, /^Queue: “My turn.”, waiting/).click();
  await expect(explanation(page)).toContainText("Waiting");
  await robot.send({ type: "ControlHIF", properties: { command: "cancel", request: first } });

  await expect(explanation(page)).toContainText("Succeeded as speech");
  await expect(bar(page, /^Voice: “This line.*cancelled/)).toBeVisible();
  await expect(bar(page, /^Queue: “My turn.”, waited/)).toBeVisible();
});

test("a failure before the start and an emergency stop both show", async ({ open, robot }) => {
  const page = await open();
  await holdView(page);
  await robot.send(gesture("nodd"));
  await bar(page, /^Queue: nodd, failed/).click();
  await expect(explanation(page)).toContainText("the nearest is `nod`");

  await robot.send(say(LONG_LINE));
  await expect(bar(page, /^Voice: .*playing/)).toBeVisible();
  await robot.send({ type: "EmergencyStopHIF" });
  await expect(bar(page, /^Voice: .*interrupted/)).toBeVisible();
  await expect(timeline(page).getByText("Emergency stop", { exact: true })).toBeVisible();
});

test("markup in words and ids stays text", async ({ open, robot }) => {
  const page = await open();
  await holdView(page);
  const markup = '<img src="x"><b>bold</b>';
  await robot.send({ ...say(markup), id: "<i>a/b?c#d</i>" });

  await bar(page, /^Voice: “<img src="x"><b>bold<\/b>”/).click();
  await expect(explanation(page).getByRole("heading")).toHaveText(`“${markup}”`);
  await expect(explanation(page)).toContainText("Started speak");
  await expect(timeline(page).locator("img, b")).toHaveCount(0);
});

test("the keyboard walks the bars, which holds the view until it is told to follow", async ({ open, robot }) => {
  const page = await open();
  await holdView(page);
  await timeline(page).getByRole("button", { name: "Follow now" }).click();
  await robot.send(say("First."));
  await robot.send(say("Second."));
  await robot.send({ type: "StyledGestureHIF", properties: { gesture: "shake" } });
  await expect(bar(page, /^Voice: “Second.”, succeeded/)).toBeVisible();

  await timeline(page).getByRole("button", { name: "Zoom in" }).focus();
  for (const key of ["Tab", "ArrowDown", "ArrowDown", "ArrowDown"]) await page.keyboard.press(key);
  await expect(bar(page, /: shake/).last()).toBeFocused();
  while (
    await bar(page, /: shake/)
      .and(page.locator(":focus"))
      .count()
  )
    await page.keyboard.press("ArrowUp");
  await page.keyboard.press("Home");
  await expect(bar(page, /^Voice: “First.”/)).toBeFocused();
  await page.keyboard.press("ArrowRight");
  await page.keyboard.press("Enter");
  await expect(explanation(page).getByRole("heading")).toHaveText("“Second.”");

  await timeline(page).getByRole("button", { name: "Follow now" }).click();
  await expect(timeline(page).getByRole("button", { name: "Pause view" })).toBeVisible();
});
