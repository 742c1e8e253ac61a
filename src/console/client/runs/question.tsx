// Answering a run that waits for a person.
import type { Waiting } from "../../../protocol/waiting.ts";
import { api } from "../api.ts";
import { clockTime } from "../format.ts";
import { Button, CopyButton, Field, Form, type InputProps } from "../parts/controls.tsx";
import { Data } from "../parts/display.tsx";
import { Screenshot } from "../parts/stored-file.tsx";
import { useLivePage } from "../sessions/live-page.ts";
import { Screen, useHands } from "../sessions/screen.tsx";

interface QuestionProps {
  waiting: Waiting;
  runId: string;
  sessionId: string;
  onAnswered(): void;
}

const TITLES = { ask: "An answer is needed", withheld: "An approval is needed", challenge: "A person is needed" };

function Challenge({ sessionId, onClosed }: { sessionId: string; onClosed(): void }) {
  return <Screen page={useLivePage(sessionId, onClosed)} hands={useHands(true)} />;
}

export function Question({ waiting, runId, sessionId, onAnswered }: QuestionProps) {
  const { reason, prompt, secret, site, control, values = [], screenshot, resume_url, expires_at } = waiting;
  const answer = (body: object): Promise<void> => api<void>("POST", `/runs/${runId}/resume`, body).finally(onAnswered);
  const [yes, no] = reason === "challenge" ? ["Hand back", "Give up"] : ["Approve", "Decline"];
  return (
    <section class="card stack question" aria-label={TITLES[reason]}>
      <h2>{TITLES[reason]}</h2>
      {reason === "ask" ? (
        <Form action="Send" onSubmit={({ text }) => answer({ value: text("value") })}>
          <Field
            label={prompt}
            name="value"
            {...({ type: secret ? "password" : "text" } as InputProps)}
            autocomplete="one-time-code"
            hint={secret ? `It can be typed on ${site} alone, and is never shown.` : undefined}
            required
          />
        </Form>
      ) : (
        <>
          <p>{prompt}</p>
          {control?.context && <blockquote>{control.context}</blockquote>}
          {values.map(({ label, value }, index) => (
            <Data key={index} value={{ [label]: value }} />
          ))}
          {reason === "challenge" ? (
            <Challenge sessionId={sessionId} onClosed={onAnswered} />
          ) : (
            screenshot && <Screenshot id={screenshot} alt="The page in the run's browser" />
          )}
          <div class="row">
            <Button class="primary" onClick={() => answer({ approve: true })}>
              {yes}
            </Button>
            <Button onClick={() => answer({ approve: false })}>{no}</Button>
          </div>
        </>
      )}
      <div class="row">
        <small>
          It waits on {site} until {clockTime(expires_at)}.{" "}
          {resume_url && "Anyone with its link can answer, with no key:"}
        </small>
        {resume_url && <CopyButton text={resume_url} what="the link to this question" />}
      </div>
    </section>
  );
}
