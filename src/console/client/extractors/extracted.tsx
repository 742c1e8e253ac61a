import type { ExtractAnswer } from "../../../protocol/extract.ts";
import { Data, Warnings } from "../parts/display.tsx";

export const Extracted = ({ answer: { data, warnings = [], truncated } }: { answer: ExtractAnswer }) => (
  <>
    <Data value={data} />
    <Warnings
      texts={[
        ...warnings.map(({ path, reason }) => `${path}: ${reason}`),
        ...(truncated ? ["Part of the page went unread."] : []),
      ]}
    />
  </>
);
