import { type Installation, listThatBars } from "../model/installation.ts";
import { matchesAny } from "../model/patterns.ts";
import type { Skip } from "../model/report.ts";
import { fitsInstanceMetadata, isReserved } from "../model/service-rules.ts";
import type { Thing } from "../model/thing.ts";

/** Kubernetes controllers find their subnets and security groups by these, and would find one too many. */
export const CONTROLLER_KEYS = [
  "kubernetes.io/*",
  "*.kubernetes.io/*",
  "k8s.io/*",
  "*.k8s.io/*",
  "*.k8s.aws/*",
  "karpenter.sh/*",
  "eks:*",
  "KubernetesCluster",
];

export interface Holder {
  readonly thing: Thing;
  readonly isChild: boolean;
  /** For a volume: the keys that would back it up twice, with the plan that would. */
  readonly doubleBackups?: ReadonlyMap<string, string>;
}

/** Why this key is neither written to this thing nor removed from it, if that is so. */
export function holdBack(
  key: string,
  { thing, isChild, doubleBackups }: Holder,
  installation: Installation,
  forceTagKeys: readonly string[],
): Skip | undefined {
  if (isReserved(key)) return { reason: "reserved" };
  const list = listThatBars(installation, thing.type, key);
  if (list) return { reason: "not-allowed", detail: `the key is outside the installation's ${list}` };

  if (isChild && !matchesAny(forceTagKeys, key)) {
    if (matchesAny(CONTROLLER_KEYS, key)) return { reason: "controller-key" };
    const plan = doubleBackups?.get(key);
    if (plan !== undefined)
      return { reason: "double-backup", detail: `backup plan ${plan} already covers the instance` };
  }
  if (thing.exposesTags && !fitsInstanceMetadata(key)) return { reason: "instance-metadata" };
  return undefined;
}
