import { memberAddress } from "./address.ts";
import type { Report } from "./report.ts";

/** A member's name, as a link to the member's list. */
export function Name({ report, member }: { report: Report; member: number }) {
  return (
    <a href={memberAddress(report.ids[member])} dir="auto">
      {report.labels[member]}
    </a>
  );
}
