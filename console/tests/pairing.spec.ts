// Pairing a tablet over TLS.

import { X509Certificate } from "node:crypto";
import { readFileSync } from "node:fs";
import { expect, test } from "./fixtures";
import { button, endedRows, notice } from "./operator";

test.use({ webgl: false, flags: "--lan 127.0.0.1 --lan-port 0", ignoreHTTPSErrors: true });

const digits = (fingerprint: string | null) => fingerprint?.replace(/[^0-9a-f]/gi, "").toLowerCase();

test("the code lets one tablet operate, and shows the certificate that it will meet", async ({ page, open, robot }) => {
  await open();
  await button(page, "Pair a tablet").click();
  await page.getByRole("img", { name: "QR code" }).waitFor();
  const answered = page.waitForResponse("**/api/pairings");
  await page.getByRole("radio", { name: "Operate" }).click();
  const { url, qr } = await (await answered).json();
  await expect(page.getByLabel("Pairing link")).toHaveValue(url);
  await expect(page.getByRole("dialog")).toContainText(/Works once, for \d+:\d\d/);
  const drawn = await page
    .locator(".qr path")
    .evaluate(
      (path: SVGPathElement, rows: boolean[][]) =>
        rows.map((row, y) => row.map((_, x) => path.isPointInFill(new DOMPoint(x + 0.5, y + 0.5)))),
      qr,
    );
  expect(drawn).toEqual(qr);
  const certificate = new X509Certificate(readFileSync(robot.certificate ?? ""));
  expect(digits(await page.getByLabel("Fingerprint").textContent())).toBe(digits(certificate.fingerprint256));

  await page.goto(url);
  await page.locator("[data-link=live]").waitFor();
  expect(page.url()).toMatch(/^https:[^#]*$/);
  await button(page, "Joy").click();
  await expect(endedRows(page)).toHaveText([/Done/]);

  await page.evaluate(() => [localStorage, sessionStorage].forEach((storage) => storage.clear()));
  await page.goto(url);
  await expect(page.getByRole("alert")).toContainText("has been used");
});

test("a tablet that is paired to watch the face opens on it, and cannot operate", async ({ page, open }) => {
  await open();
  await button(page, "Pair a tablet").click();
  await page.getByRole("radio", { name: "The face" }).click();
  await expect(page.getByLabel("Pairing link")).toHaveValue(/\/face#pair=/);
  await page.goto(await page.getByLabel("Pairing link").inputValue());
  await page.locator("[data-link=live]").waitFor();
  await expect(button(page, "Emergency stop")).toBeHidden();

  await page.goto(new URL("/", page.url()).href);
  await expect(notice(page, "You are watching")).toBeVisible();
});
