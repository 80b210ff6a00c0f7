/** An AWS Backup selection: (`resources` or `anyOfTags`) and `conditions`, less `notResources`. */
export interface BackupSelection {
  readonly planName: string;
  readonly resources: readonly string[];
  readonly notResources: readonly string[];
  readonly anyOfTags: readonly { readonly key: string; readonly value: string }[];
  readonly conditions: readonly TagCondition[];
}

export interface TagCondition {
  readonly key: string;
  readonly value: string;
  readonly wildcards: boolean;
  readonly negated: boolean;
}
