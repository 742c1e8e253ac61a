import { useState } from "preact/hooks";
import type { ExtractAnswer } from "../../../protocol/extract.ts";
import type { ActAnswer, Candidate, ObserveAnswer } from "../../../protocol/verbs.ts";
import { api } from "../api.ts";
import { Extracted } from "../extractors/extracted.tsx";
import { duration, parseJson } from "../format.ts";
import { Button, Choice, type Entries, Field, Form, Lines } from "../parts/controls.tsx";
import { Badge, Figures, Json, More, Table } from "../parts/display.tsx";
import type { LivePage } from "./live-page.ts";

type Answer = ObserveAnswer | ActAnswer | ExtractAnswer;
type Replay = (step: Candidate) => Promise<void>;

const VERBS = { observe: "observe", act: "act", extract: "extract" };

function CandidateStep({ candidate, replay }: { candidate: Candidate; replay: Replay }) {
  const { action, description } = candidate;
  const [value, setValue] = useState(action === "click" ? undefined : (candidate.value ?? ""));
  return (
    <div class="row">
      <code>{action}</code>
      {description}
      {value !== undefined && (
        <input
          aria-label={`Value for ${description}`}
          value={value}
          onInput={({ currentTarget }) => setValue(currentTarget.value)}
        />
      )}
      <Button class="small last" aria-label={`Do: ${description}`} onClick={() => replay({ ...candidate, value })}>
        Do
      </Button>
    </div>
  );
}

function Outcome({ answer, replay }: { answer: Answer; replay: Replay }) {
  if ("candidates" in answer)
    return (
      <Table
        rows={answer.candidates}
        empty="No candidates."
        columns={{ "": (candidate) => <CandidateStep candidate={candidate} replay={replay} /> }}
      />
    );
  if (!("steps" in answer)) return <Extracted answer={answer} />;
  return (
    <Table
      rows={answer.steps}
      empty="No step was taken."
      columns={{
        Result: ({ ok, withheld }) => <Badge status={ok ? "succeeded" : withheld ? "withheld" : "failed"} />,
        Step: ({ description }) => description,
        Message: ({ message }) => message,
      }}
    />
  );
}

function Result({ answer, replay }: { answer: Answer; replay: Replay }) {
  const { durationMs, inferenceCalls, inputTokens, outputTokens, tier, planCacheHit, healApplied, world } =
    answer.provenance;
  return (
    <>
      <Figures
        values={{
          Time: duration(durationMs),
          "Model calls": inferenceCalls,
          Tokens: `${inputTokens} + ${outputTokens}`,
          Tier: tier ?? "none",
          "Cached plan": planCacheHit ? "yes" : "no",
          Healed: healApplied ? "yes" : "no",
          World: world,
        }}
      />
      <Outcome answer={answer} replay={replay} />
      <More title="The whole answer">
        <Json value={answer} />
      </More>
    </>
  );
}

export function Verbs({ id, page }: { id: string; page: LivePage }) {
  const [verb, setVerb] = useState<keyof typeof VERBS>("observe");
  const [answer, setAnswer] = useState<Answer>();
  const call = (name: string, body: object): Promise<void> =>
    page.call(() => api<Answer>("POST", `/sessions/${id}/${name}`, body)).then(setAnswer);
  function submit({ text }: Entries): Promise<void> {
    const schema = text("schema");
    setAnswer(undefined);
    return call(verb, { instruction: text("instruction"), schema: schema && parseJson(schema, "The schema") });
  }
  return (
    <>
      <Form action="Send" onSubmit={submit}>
        <div class="row">
          <Choice label="Verb" options={VERBS} value={verb} onChange={setVerb} />
          <Field label="Instruction" name="instruction" maxLength={2000} />
        </div>
        {verb === "extract" && <Lines label="JSON Schema" name="schema" placeholder="Optional" />}
      </Form>
      {answer && (
        <Result key={answer.provenance.requestId} answer={answer} replay={(step) => call("act", { steps: [step] })} />
      )}
    </>
  );
}
