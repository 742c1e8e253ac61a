// Clicks beyond the plain one, check, fill, drags and sideways scrolling. Each page reports its own state in its title.
import { describe, expect, test } from "vitest";
import { ok } from "../support/client.ts";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const refusal = (answer) => `${answer.status} ${answer.body.error?.code}: ${answer.body.error?.message}`;
const on = (browser, type, name, params) => browser.act(type, { ref: browser.ref(name), ...params });
const tryOn = (browser, type, name, params) => browser.attempt(type, { ref: browser.ref(name), ...params });
const fieldsOf = (browser, values) =>
  Object.entries(values).map(([name, value]) => ({ ref: browser.ref(name), value }));

describe("click", () => {
  test("counts, buttons, modifiers and real input for one action", async () => {
    const browser = await stack.show(`<button id=b style="width:200px;height:80px">Item</button><script>
      let seen = [];
      for (const type of ["click", "dblclick", "contextmenu", "auxclick"])
        b.addEventListener(type, (event) => {
          event.preventDefault();
          document.title += " " + [type, event.button, event.shiftKey && "shift", event.ctrlKey && "ctrl", !event.isTrusted && "synthetic"].filter(Boolean).join("-");
        });
      onkeydown = onkeyup = (event) => { document.title += " " + event.type + "-" + event.key };
    </script>`);
    let before = 0;
    const news = async (answer) => {
      const { title } = await answer;
      const added = title.slice(before).trim();
      before = title.length;
      return added;
    };
    const click = (params) => news(on(browser, "click", "Item", params));
    expect(await click({})).toBe("click-synthetic");
    expect(await click({ input: "trusted" })).toBe("click");
    expect(await click({ count: 2 })).toBe("click click dblclick");
    expect(await click({ button: " Right" })).toContain("contextmenu-2");
    expect(await click({ button: "middle" })).toBe("auxclick-1");
    expect(await click({ modifiers: ["ctrl", "Shift"] })).toBe(
      "keydown-Control keydown-Shift click-shift-ctrl keyup-Control keyup-Shift",
    );
    expect(await news(browser.act("click_at", { x: 50, y: 50, count: 2 }))).toBe("click click dblclick");
    for (const params of [{ count: 4 }, { modifiers: ["Hyper"] }, { count: 2, input: "synthetic" }])
      expect((await tryOn(browser, "click", "Item", params)).status).toBe(400);
  });

  test("the second half of a double click does not reach the row that moved up", async () => {
    const row = (name) =>
      `<li><button onclick="document.title += '${name}'; parentNode.remove()">Delete</button> ${name}`;
    const browser = await stack.show(`<ul>${["Ann", "Bob", "Cy", "Di"].map(row).join("")}</ul>`);
    const { title, errors } = await browser.act("click", { ref: browser.last.targets[0].ref, count: 2 });
    expect([title, errors[0].kind]).toEqual(["Ann", "no_effect"]);
    const { x, y } = (await browser.observe("?boxes=1")).targets[0].box;
    expect((await browser.act("click_at", { x: x + 5, y: y + 5, count: 2 })).title).toBe("AnnBob");
  });

  test("selected text cannot be carried into a field by the middle button or by a drag", async () => {
    const browser = await stack.show(
      `<p onclick=0 style="margin:0;height:40px">Confidential</p><input aria-label=Note>`,
    );
    await on(browser, "click", "Confidential", { count: 3 });
    await browser.act("drag_at", {
      points: [
        { x: 30, y: 16 },
        { x: 60, y: 58 },
      ],
    });
    await on(browser, "click", "Confidential", { count: 3 });
    expect((await on(browser, "click", "Note", { button: "middle" })).tree).not.toContain("value=");
  });
});

test("check brings a control to a state, or fails", async () => {
  const save = stack.site.page((_, response) => void setTimeout(() => response.end(), 100));
  const browser = await stack.show(`<label><input type=checkbox onchange="document.title += '+'">Plain</label>
    <button role=switch aria-checked=false onclick="fetch('${save}').then(() => { this.ariaChecked = true })">Saved first</button>
    <button role=switch aria-checked=false onclick="this.ariaChecked = true; fetch('${save}').then(() => { this.ariaChecked = false })">Taken back</button>
    <button role=checkbox aria-checked=mixed onclick="this.ariaChecked = this.ariaChecked !== 'true'">All</button>
    <label><input type=checkbox onclick="return false">Locked</label><label><input type=radio checked>Only</label>
    <button onclick="document.title = 'clicked'">Send</button>`);
  await on(browser, "check", "Plain", { checked: true });
  expect((await on(browser, "check", "Plain", { checked: true })).tree).toContain('"Plain" [checked]');
  expect((await on(browser, "check", "Saved first", { checked: true })).tree).toContain('"Saved first" [checked]');
  expect((await on(browser, "check", "All", { checked: false })).tree).toContain('"All"\n');
  for (const [name, checked, reason] of [
    ["Taken back", true, "is not on"],
    ["Locked", true, "is not on"],
    ["Only", false, "another of its group"],
    ["Send", true, "not a checkbox"],
  ]) {
    expect(refusal(await tryOn(browser, "check", name, { checked }))).toMatch(new RegExp(`^422.*${reason}`));
    expect((await browser.observe()).title).toBe("+");
  }
});

describe("fill", () => {
  test("ten fields of every kind and the submission are one call", async () => {
    const regions = stack.site.page(
      (_, response) => void setTimeout(() => response.end("<option>Bern<option>Uri"), 100),
    );
    const sent = stack.site.page((request) => `<title>${request.body.replaceAll("&", "&amp;")}</title>`);
    const browser = await stack.show(`<form method=post action="${sent}">
      <label>Name <input name=name></label><label>Age <input name=age type=number></label><label>Day <input name=day type=date></label>
      <label>Country <select name=country onchange="fetch('${regions}').then((r) => r.text()).then((html) => { region.innerHTML = html })"><option>-<option value=ch>Switzerland</select></label>
      <label>Region <select name=region></select></label>
      <label>Tags <select name=tag multiple><option>a<option>b<option>c</select></label>
      <label><input type=checkbox name=news checked>News</label><label><input type=checkbox name=terms>Terms</label>
      <label><input type=radio name=size value=l>Large</label><label>Notes <textarea name=notes></textarea></label><button>Send</button></form>`);
    const fields = fieldsOf(browser, {
      Name: "Zoe",
      Age: 41,
      Day: "2026-03-04",
      Country: "Switzerland",
      Region: "Uri",
      Tags: ["a", "c"],
      News: false,
      Terms: " Yes",
      Large: true,
      Notes: "one",
    });
    expect((await browser.act("fill", { fields, submit: true })).title).toBe(
      "name=Zoe&age=41&day=2026-03-04&country=ch&region=Uri&tag=a&tag=c&terms=on&size=l&notes=one",
    );
  });

  test("it stops at the first failure, notices a field that was undone, and says what was done", async () => {
    const browser =
      await stack.show(`<form onsubmit="document.title = 'sent'; return false"><input id=zip aria-label=Zip><input aria-label=Fixed disabled>
      <select aria-label=Country onchange="zip.value = ''"><option>A<option>B</select><button disabled>Send</button></form>`);
    const [zip, fixed, country] = fieldsOf(browser, { Zip: "8001", Fixed: "x", Country: "B" });
    const failure = async (params) => {
      const { error } = (await browser.attempt("fill", params)).body;
      await browser.observe();
      return error;
    };
    expect((await failure({ fields: [zip, fixed, country] })).details).toMatchObject({
      done: [zip.ref],
      failed: fixed.ref,
    });
    expect(browser.last.tree).toMatch(/value="8001"[\s\S]*value="A"/);
    expect((await failure({ fields: [zip, country] })).details).toMatchObject({ done: [country.ref], failed: zip.ref });
    expect((await failure({ fields: [zip], submit: true })).message).toMatch(/^Not submitted.*disabled/);
    expect(browser.last.title).toBe("");
  });

  test("a secret goes only to its own origin", async () => {
    const { service, site } = stack;
    const credential = { name: "Pin", value: "correct-horse", allowed_origins: [site.origin] };
    const { id } = ok(await service.post("/v1/credentials", credential));
    const form = `<input aria-label=Pin oninput="document.title = this.value.length">`;
    const browser = await service.open({ url: site.page(form), credential_ids: [id] });
    const fill = () => browser.attempt("fill", { fields: fieldsOf(browser, { Pin: "{{secret:pin}}" }) });
    await browser.observe();
    expect(ok(await fill())).toMatchObject({ title: "13", tree: expect.stringContaining('value="{{secret:pin}}"') });
    await browser.goto(site.page(form, site.otherOrigin));
    expect(refusal(await fill())).toMatch(/^403 secret_not_allowed/);
    await browser.close();
  });
});

describe("drag", () => {
  const list = (
    onDrop,
  ) => `<ul id=list>${[..."ABCD"].map((name) => `<li draggable=true style="height:300px">${name}`).join("")}</ul><script>
    let held;
    list.ondragstart = (event) => { held = event.target };
    list.ondragover = () => false;
    list.ondrop = ({ target, offsetY }) => { ${onDrop}; document.title = list.textContent };
  </script>`;

  test("before and after an item that is off the screen, with the browser's drag and drop", async () => {
    const browser = await stack.show(list('target[offsetY < 150 ? "before" : "after"](held)'));
    const move = async (name, position, other) =>
      (await on(browser, "drag", name, { to_ref: browser.ref(other), position })).title;
    expect(await move("A", "before", "D")).toBe("BCAD");
    expect(await move("D", "after", "B")).toBe("BDCA");
  });

  test("a list that keeps its order is a failure", async () => {
    const browser = await stack.show(list(""));
    const answer = await tryOn(browser, "drag", "A", { to_ref: browser.ref("B"), position: "after" });
    expect(refusal(answer)).toMatch(/^422.*did not put it after/);
  });

  test("by a distance, and along a path", async () => {
    const browser = await stack.show(`<canvas id=c width=300 height=200 style="display:block"></canvas>
      <input type=range aria-label=Level value=10 style="width:216px" onchange="document.title = value"><script>
      c.onpointermove = ({ buttons, clientX, clientY }) => { if (buttons && clientX % 100 + clientY % 100 === 0) document.title += " " + [clientX, clientY] };
    </script>`);
    const points = [
      [20, 20],
      [100, 100],
      [200, 100],
    ].map(([x, y]) => ({ x, y }));
    expect((await browser.act("drag_at", { points })).title).toBe("100,100 200,100");
    expect((await on(browser, "drag", "Level", { dx: 40 })).title).toBe("30");
    for (const params of [{}, { dx: 1, to_ref: "e1" }, { dx: 1, position: "after" }])
      expect((await tryOn(browser, "drag", "Level", params)).status).toBe(400);
  });
});

test("a pane that scrolls sideways says so, and delta_x moves it", async () => {
  const pane = (direction) =>
    `<div dir=${direction} style="width:200px;overflow-x:auto" onscroll="document.title = scrollLeft"><p style="width:1000px">Wide</div>`;
  const browser = await stack.show(pane("ltr") + pane("rtl"));
  const [first, second] = browser.last.scrollables;
  expect([first, second]).toMatchObject([
    { left: 0, right: 800, below: 0 },
    { left: 800, right: 0 },
  ]);
  expect(browser.last.tree).toContain("[scrollable] [sideways]");
  expect((await browser.act("scroll", { delta_x: 300 })).title).toBe("300");
  expect((await browser.act("scroll", { ref: second.ref, delta_x: -100 })).scrollables).toMatchObject([
    { left: 300 },
    { left: 700 },
  ]);
  expect((await browser.act("scroll", { ref: first.ref, delta_x: -2000 })).errors).toEqual([]);
  expect((await browser.act("scroll", { ref: first.ref, delta_x: -1 })).errors[0].message).toContain("left");
  expect((await browser.attempt("scroll", {})).status).toBe(400);
});

test.each(["transform:rotate(150deg) scale(.6,.8)", "zoom:.5", "rotate:90deg;scale:.7"])(
  "a control in a frame with %s is hit by ref and by its box",
  async (style) => {
    const buttons = [..."ABCDEF"].map(
      (name) => `<button style="width:90px;height:50px" onclick="top.postMessage('${name}', '*')">${name}</button>`,
    );
    const browser =
      await stack.show(`<div style="margin:150px;width:300px;${style}"><iframe src="${stack.site.page(buttons.join(""))}"></iframe></div>
      <script>onmessage = ({ data }) => { document.title += data }</script>`);
    await on(browser, "click", "C", { input: "trusted" });
    const { x, y, width, height } = (await browser.observe("?boxes=1")).targets[3].box;
    expect((await browser.act("click_at", { x: x + width / 2, y: y + height / 2 })).title).toBe("CD");
  },
);

test("results that come a moment late are in the action's answer", async () => {
  const image = stack.site.page((_, response) => void setTimeout(() => response.end(), 200));
  const browser = await stack.show(`<img src="${image}"><button id=idle>Idle</button><button id=work>Worker</button>
    <button id=count>Interval</button><button id=glide>Scroll</button><p id=out></p><div style="height:1500px"></div><script>
    const show = (text) => () => { out.textContent = text };
    const worker = new Worker(URL.createObjectURL(new Blob(["onmessage = () => setTimeout(() => postMessage(0), 100)"])));
    addEventListener("load", show("Loaded"));
    worker.onmessage = show("Worker done");
    work.onclick = () => worker.postMessage(0);
    idle.onclick = () => requestIdleCallback(() => requestIdleCallback(show("Idle done")));
    count.onclick = () => { let left = 4; const id = setInterval(() => { if (--left === 0) { clearInterval(id); show("Interval done")() } }, 30) };
    glide.onclick = () => scrollTo({ top: 400, behavior: "smooth" });
    onscrollend = show("Scroll done");
  </script>`);
  expect(browser.last.tree).toContain("Loaded");
  for (const name of ["Idle", "Worker", "Interval", "Scroll"])
    expect((await browser.click(name)).tree).toContain(`${name} done`);
});

test("key listeners hear real keys", async () => {
  const browser = await stack.show(
    `<input aria-label=Query onkeydown="document.title += ' ' + [event.key, event.code, event.keyCode].join(':')">`,
  );
  await browser.type("Query", "hi");
  await browser.type("Query", "?7", { slowly: true });
  expect((await browser.act("press", { key: "Shift+1" })).title).toBe(
    "h:KeyH:72 ?:Slash:191 7:Digit7:55 Shift:ShiftLeft:16 !:Digit1:49",
  );
});

test("files reach a drop area and showOpenFilePicker, and an area that ignores them fails", async () => {
  const form = new FormData();
  form.set("file", new File(["7.20"], "fare.txt"));
  const file_ids = [ok(await stack.service.post("/v1/files", form)).id];
  const browser = await stack.show(`<div id=area style="height:80px">Put tickets here</div><button id=pick>Open</button>
    <div ondragover="return false" ondrop="return false">Lane</div><script>
    const show = async (way, file) => { document.title = [way, file.name, await file.text()] };
    area.ondragover = () => false;
    area.addEventListener("drop", (event) => show("drop", event.dataTransfer.files[0]));
    pick.onclick = async () => show("picker", await (await showOpenFilePicker())[0].getFile());
  </script>`);
  ok(await stack.service.request("PATCH", browser.path, { file_ids }));
  expect(browser.last.tree).toContain('"Put tickets here" [drop]');
  for (const [name, way] of [
    ["Put tickets here", "drop"],
    ["Open", "picker"],
  ]) {
    await on(browser, "upload", name, { file_ids });
    await expect.poll(async () => (await browser.observe()).title).toBe(`${way},fare.txt,7.20`);
  }
  expect(refusal(await tryOn(browser, "upload", "Lane", { file_ids }))).toMatch(/^422.*took no files/);
});

test("the button that makes a canvas application describe itself can be clicked", async () => {
  const browser = await stack.show(`<canvas style="position:fixed;inset:0;width:100%;height:100%"></canvas>
    <div role=button aria-label="Enable accessibility" style="position:absolute;left:-1px;top:-1px;width:1px;height:1px" onclick="document.title += 'x'"></div>`);
  await browser.click("Enable accessibility");
  expect((await on(browser, "click", "Enable accessibility", {})).title).toBe("xx");
});

test("a script names the elements of fill and drag by targets, and passes the gate", async () => {
  const url = stack.site.page(`<input id=who aria-label=Guest><label><input id=vip type=checkbox>VIP</label>
    <div draggable=true>Booking</div><div ondragover="return false" ondrop="out.textContent = [who.value, vip.checked]">Confirmed</div>
    <div ondragover="return false" ondrop="out.textContent = 'gone'">Delete forever</div><p id=out></p>`);
  const dragTo = (name) => ({ action: { type: "drag", to_target: { name } }, target: { name: "Booking" } });
  const fields = [
    { target: { name: "Guest" }, value: "{{guest}}" },
    { target: { name: "VIP" }, value: "{{vip}}" },
  ];
  const { id: session_id } = await stack.show("");
  const script = [
    { action: { type: "navigate", url } },
    { action: { type: "fill", fields } },
    dragTo("Confirmed"),
    dragTo("Delete forever"),
  ];
  const { id } = ok(
    await stack.service.post("/v1/runs", { session_id, script, variables: { guest: "{{secret:x}}", vip: true } }),
  );
  await expect
    .poll(async () => ok(await stack.service.get(`/v1/runs/${id}`)).error?.code, { timeout: 30_000 })
    .toBe("withheld");
  expect((await stack.browser.observe()).tree).toContain('"{{secret:x}},true"');
});

describe("patterns of component libraries", () => {
  test("an icon with a handler of its own inside a control has a ref", async () => {
    const browser =
      await stack.show(`<div role=treeitem aria-expanded=false><i class=caret style="display:inline-block;width:16px;height:16px" onclick=0></i>Reports</div>
      <script>document.querySelector("i").onclick = () => { document.title = "opened" }</script>`);
    expect((await browser.act("click", { ref: browser.last.targets[1].ref })).title).toBe("opened");
  });

  test("an editor whose text answers presses is typed in through its unseen field", async () => {
    const browser =
      await stack.show(`<div style="position:relative;height:100px"><textarea aria-label=Source style="position:absolute;opacity:0;width:1px;height:1px"
      onkeydown="document.title = event.key"></textarea><div onmousedown=0 style="position:absolute;inset:0">old</div></div>`);
    expect(await browser.type("Source", "new")).toMatchObject({
      title: "Process",
      tree: expect.stringContaining('value="new"'),
    });
  });

  test("options that are drawn beside a list kept for screen readers can be selected", async () => {
    const browser =
      await stack.show(`<input role=combobox aria-label=Size readonly aria-controls=list onclick="popup.hidden = false">
      <div id=popup hidden onclick="document.title = event.target.textContent; this.hidden = true">
      <div id=list role=listbox style="width:0;height:0;overflow:hidden"><div role=option>S</div></div><div class=x-option>S</div><div class=x-option>M</div></div>`);
    expect((await on(browser, "select", "Size", { values: ["M"] })).title).toBe("M");
  });

  test("a list without ARIA reads as a combobox, and chips inside a drawn border are replaced", async () => {
    const chip = "<span class=chip>NAME<i class=delete onclick=parentNode.remove()>×</i></span>";
    const browser = await stack.show(`<div class="selection dropdown" tabindex=0>Small</div>
      <div id=box>${chip.replace("NAME", "Oak")}<input id=field role=combobox aria-label=Wood aria-controls=woods style="border:0" onclick="woods.hidden = false"><fieldset aria-hidden=true></fieldset></div>
      <ul id=woods role=listbox hidden onclick="field.insertAdjacentHTML('beforebegin', '${chip}'.replace('NAME', event.target.textContent)); this.hidden = true"><li role=option>Ash<li role=option>Elm</ul>`);
    expect(browser.last.targets[0].role).toBe("combobox");
    expect((await on(browser, "select", "Wood", { values: ["Ash", "Elm"] })).tree).toMatch(
      /^(?![\s\S]*Oak)[\s\S]*Ash[\s\S]*Elm/,
    );
  });

  test("a list that moves the item whenever it is dragged over a neighbour ends in the right order", async () => {
    const browser =
      await stack.show(`<ul id=list>${[..."ABCD"].map((name) => `<li draggable=true style="height:40px">${name}`).join("")}</ul><script>
      let held;
      list.ondragstart = (event) => { held = event.target };
      list.ondragover = ({ target }) => {
        if (target !== held && target !== list) target[target.offsetTop > held.offsetTop ? "after" : "before"](held);
        return false;
      };
      list.ondragend = () => { document.title = list.textContent };
    </script>`);
    expect((await on(browser, "drag", "D", { to_ref: browser.ref("A"), position: "after" })).title).toBe("ADBC");
  });
});

test("a cancelled press moves no focus, a cancelled click may leave its state in ARIA, and a list's items share a role", async () => {
  const browser = await stack.show(`<button onpointerdown="event.preventDefault(); menu.hidden = false"
    onfocus="menu.hidden = true">More</button><p id=menu hidden>Export</p>
    <input type=checkbox aria-label=Row aria-checked=false onclick="event.preventDefault(); ariaChecked = ariaChecked === 'false'">
    <div onclick="document.title = event.target.textContent"><p>Files</p><ul><li><span class=name role=button tabindex=0>a.txt</span>
    <li><span class=name tabindex=-1>b.txt</span></ul></div>`);
  expect((await browser.click("More")).tree).toContain("Export");
  expect((await browser.act("check", { ref: browser.ref("Row"), checked: true })).tree).toContain('"Row" [checked]');
  expect((await browser.act("click", { ref: browser.ref("b.txt", "button") })).title).toBe("b.txt");
});

test("a field that another window made is read and typed into", async () => {
  const browser = await stack.show(`<iframe id=frame></iframe><script>const box = document.createElement("div");
    box.innerHTML = "<input type=checkbox checked aria-label=On><input aria-label=Name>";
    for (const field of box.children) field.addEventListener("click", () => {});
    frame.contentDocument.body.append(box)</script>`);
  expect((await browser.type("Name", "Ada")).tree).toMatch(/"On" \[checked\].*"Name" value="Ada"/s);
});
