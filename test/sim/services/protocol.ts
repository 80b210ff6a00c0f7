import type { Cloud } from "../cloud.ts";

/** A service's operations, by name. */
export type Fake = Readonly<Record<string, (input: never) => object | undefined>>;

export function awsError(name: string, message: string): Error {
  const serverSide = /Internal|Unavailable|ServiceFailure/.test(name);
  return Object.assign(new Error(message), {
    name,
    $fault: serverSide ? "server" : "client",
    $metadata: { httpStatusCode: serverSide ? 500 : 400 },
  });
}

/** Any other error is a defect of the simulation or of a test. */
export function isAwsError(error: unknown): error is Error {
  return error instanceof Error && "$metadata" in error;
}

export function refuse(name: string, message: string): never {
  throw awsError(name, message);
}

export function page<T>(cloud: Cloud, all: readonly T[], token: string | undefined, size: number) {
  const start = Number(token ?? 0);
  const end = start + Math.min(size, cloud.facts.pageSize);
  return { items: all.slice(start, end), NextToken: end < all.length ? String(end) : undefined };
}
