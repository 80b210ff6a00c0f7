import { expect, test } from "vitest";
import { deadlineWithin } from "../../src/app/context.ts";
import { reconcile } from "../../src/app/reconcile.ts";
import { awsPorts } from "../../src/aws/connect.ts";
import { installationFrom } from "../../src/model/installation.ts";
import { deployed, resource } from "../sim/shorthand.ts";

test("a value that a command took away is not ours when a person puts it back", async () => {
  const { stack } = await deployed({ Resources: { Server: resource("EC2::Instance") } }, { team: "a" });
  const volume = stack.thing("Server").child("root volume");
  const context = {
    connect: awsPorts(process.env),
    installation: installationFrom({}),
    journal: { log() {}, count() {} },
  };
  const command = (untag) => reconcile({ stack: "web", caller: "person", untag }, context, deadlineWithin(60_000));

  await command(false);
  expect(volume.tags).toEqual({ team: "a" });
  await command(true);
  expect(volume.tags).toEqual({});
  volume.tag({ team: "a" });
  await command(true);
  expect(volume.tags).toEqual({ team: "a" });
});
