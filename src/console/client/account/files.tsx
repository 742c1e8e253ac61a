import { useState } from "preact/hooks";
import type { FileInfo } from "../../../protocol/files.ts";
import { byteSize, dateTime } from "../format.ts";
import { type Entries, Field, Form, Toggle } from "../parts/controls.tsx";
import { DeleteButton } from "../parts/delete-button.tsx";
import { Card, Copyable, Heading, Table } from "../parts/display.tsx";
import { Listing, useListing } from "../parts/listing.tsx";
import { SaveFile, uploadFile } from "../parts/stored-file.tsx";

const isScreenshot = ({ filename }: FileInfo): boolean => /^trace-run_\w+\.jpg$/.test(filename);

export function Files() {
  const list = useListing<FileInfo>("files");
  const [showsAll, showAll] = useState(false);
  async function upload({ data, form }: Entries): Promise<void> {
    await uploadFile(data.get("file") as File);
    form.reset();
    list.reload();
  }
  return (
    <>
      <Heading title="Files" />
      <div class="columns">
        <Card>
          <Listing from={list}>
            {(files) => (
              <>
                {files.some(isScreenshot) && (
                  <Toggle label="Show the screenshots of runs" checked={showsAll} onChange={showAll} />
                )}
                <Table
                  rows={files.filter((file) => showsAll || !isScreenshot(file))}
                  keyOf={({ id }) => id}
                  empty="No files to show. What a browser downloads is kept here."
                  columns={{
                    Name: ({ filename }) => filename,
                    Size: ({ bytes }) => byteSize(bytes),
                    Added: ({ created_at }) => dateTime(created_at),
                    Id: ({ id, filename }) => <Copyable text={id} what={`the id of ${filename}`} />,
                    "": ({ id, filename }) => (
                      <div class="row">
                        <SaveFile id={id} filename={filename} isShort />
                        <DeleteButton
                          path={`/files/${id}`}
                          name={filename}
                          consequence="It cannot be recovered."
                          onDone={list.reload}
                        />
                      </div>
                    ),
                  }}
                />
              </>
            )}
          </Listing>
        </Card>
        <Card title="Add a file">
          <Form action="Upload" onSubmit={upload}>
            <Field
              label="File"
              name="file"
              type="file"
              hint="Up to 50 MiB. A run can upload it to a page, by its id."
              required
            />
          </Form>
        </Card>
      </div>
    </>
  );
}
