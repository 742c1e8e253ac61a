import { failedWith, savedKey, send } from "../api.ts";
import { type Entries, Field, Form } from "../parts/controls.tsx";

export function SignIn({ onDone }: { onDone(): void }) {
  async function signIn({ text }: Entries): Promise<void> {
    const key = text("key")?.replace(/^bearer\s+/i, "") ?? "";
    if (/[^ -~]/.test(key))
      throw new Error("This is not an API key: it has a character that no key has. Copy it again.");
    await send("GET", "/account", undefined, key).catch((error: unknown) => {
      // A key without the read scope may still manage credentials.
      if (!failedWith(error, "forbidden")) throw error;
    });
    savedKey.set(key);
    onDone();
  }
  return (
    <Form class="card stack sign-in" action="Sign in" onSubmit={signIn}>
      <h1>Sign in to the console</h1>
      <Field
        label="API key"
        name="key"
        type="password"
        placeholder="bb_…"
        hint="Locally, npm start prints it. It is kept in this tab only."
        required
        autofocus
      />
    </Form>
  );
}
