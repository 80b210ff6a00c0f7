import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";

/** Serves on loopback for as long as the process lasts, since SDK clients remember their endpoint, and no longer. */
export async function listen(server: Server): Promise<string> {
  server.keepAliveTimeout = 0;
  server.on("connection", (socket) => socket.unref());
  server.unref().listen(0, "127.0.0.1");
  await once(server, "listening");
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}
