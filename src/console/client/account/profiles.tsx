import type { ProfileInfo } from "../../../protocol/vault.ts";
import { byteSize, dateTime } from "../format.ts";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Card, Heading, Loaded, Table } from "../parts/display.tsx";
import { useResource } from "../parts/use-resource.ts";
import { StartForm } from "../sessions/start-form.tsx";

export function Profiles() {
  const list = useResource<{ profiles: ProfileInfo[] }>("/profiles");
  return (
    <>
      <Heading title="Profiles" />
      <div class="columns">
        <Card>
          <Loaded from={list}>
            {({ profiles }) => (
              <Table
                rows={profiles}
                keyOf={({ name }) => name}
                empty="No profiles yet. A profile keeps a browser's cookies, so that the next one is signed in already."
                columns={{
                  Name: ({ name }) => name,
                  Size: ({ bytes }) => byteSize(bytes),
                  Saved: ({ updated_at }) => dateTime(updated_at),
                  "": ({ name }) => (
                    <DeleteButton
                      path={`/profiles/${encodeURIComponent(name)}`}
                      name={name}
                      consequence="Its sign-ins are lost."
                      onDone={list.reload}
                    />
                  ),
                }}
              />
            )}
          </Loaded>
        </Card>
        <Card title="Sign in to a site">
          <p>Sign in by hand, then close the session. The profile keeps the sign-in.</p>
          <StartForm action="Open the site" purpose="drive" needsProfile />
        </Card>
      </div>
    </>
  );
}
