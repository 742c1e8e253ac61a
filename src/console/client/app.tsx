import type { FunctionComponent } from "preact";
import { useState } from "preact/hooks";
import { Credentials } from "./account/credentials.tsx";
import { Files } from "./account/files.tsx";
import { Keys } from "./account/keys.tsx";
import { Profiles } from "./account/profiles.tsx";
import { SignIn } from "./account/sign-in.tsx";
import { Usage } from "./account/usage.tsx";
import { savedKey } from "./api.ts";
import { Automation } from "./automations/automation.tsx";
import { AutomationList } from "./automations/list.tsx";
import { newSecrets } from "./automations/webhook.tsx";
import { Extractor } from "./extractors/extractor.tsx";
import { ExtractorList } from "./extractors/list.tsx";
import { usePlace } from "./routing.ts";
import { RunList } from "./runs/list.tsx";
import { Run } from "./runs/run.tsx";
import { SessionList } from "./sessions/list.tsx";
import { Session } from "./sessions/session.tsx";

interface View {
  name: string;
  All: FunctionComponent;
  One?: FunctionComponent<{ id: string; options: URLSearchParams }>;
}

const VIEWS: [View, ...View[]] = [
  { name: "Automations", All: AutomationList, One: Automation },
  { name: "Runs", All: RunList, One: Run },
  { name: "Sessions", All: SessionList, One: Session },
  { name: "Extractors", All: ExtractorList, One: Extractor },
  { name: "Files", All: Files },
  { name: "Credentials", All: Credentials },
  { name: "Profiles", All: Profiles },
  { name: "Keys", All: Keys },
  { name: "Usage", All: Usage },
];

export function App() {
  const [isSignedIn, setSignedIn] = useState(savedKey.get() !== null);
  const { view, id, options } = usePlace();
  const current = VIEWS.find(({ name }) => name.toLowerCase() === view) ?? VIEWS[0];
  const { All, One } = current;
  function signOut(): void {
    savedKey.forget();
    newSecrets.clear();
    setSignedIn(false);
  }
  const shown = id && One ? <One id={id} options={options} /> : <All />;
  return (
    <>
      <header>
        <b>Tiller</b>
        {isSignedIn && (
          <nav>
            {VIEWS.map(({ name }) => (
              <a key={name} href={`#${name.toLowerCase()}`} aria-current={name === current.name ? "page" : undefined}>
                {name}
              </a>
            ))}
          </nav>
        )}
        <a class="last" href="/docs">
          API reference
        </a>
        {isSignedIn && (
          <button type="button" onClick={signOut}>
            Sign out
          </button>
        )}
      </header>
      {/* The key drops a view's state, and with it every message, when the view is left. */}
      <main key={`${current.name}/${id}`}>{isSignedIn ? shown : <SignIn onDone={() => setSignedIn(true)} />}</main>
    </>
  );
}
