import type * as Backup from "@aws-sdk/client-backup";
import type { Cloud } from "../cloud.ts";
import { text } from "../values.ts";
import { type Fake, page, refuse } from "./protocol.ts";

export function backup(cloud: Cloud): Fake {
  return {
    ListBackupPlans(input: Backup.ListBackupPlansInput) {
      const { items, NextToken } = page(
        cloud,
        cloud.find("AWS::Backup::BackupPlan", "all", "all"),
        input.NextToken,
        1000,
      );
      const plans = items.map(({ id, props }) => ({
        BackupPlanId: id,
        BackupPlanName: text(props, "BackupPlan", "BackupPlanName"),
      }));
      return { BackupPlansList: plans, NextToken };
    },

    ListBackupSelections({ BackupPlanId, ...input }: Backup.ListBackupSelectionsInput) {
      const selections = cloud.find("AWS::Backup::BackupSelection", "plan", BackupPlanId);
      const { items, NextToken } = page(cloud, selections, input.NextToken, 1000);
      return { BackupSelectionsList: items.map(({ id }) => ({ BackupPlanId, SelectionId: id })), NextToken };
    },

    GetBackupSelection({ BackupPlanId, SelectionId }: Backup.GetBackupSelectionInput) {
      const selection = cloud.get(SelectionId);
      if (!selection || selection.keys.plan !== BackupPlanId)
        refuse("ResourceNotFoundException", "Selection not found");
      return { BackupPlanId, SelectionId, BackupSelection: selection.props.BackupSelection };
    },
  };
}
