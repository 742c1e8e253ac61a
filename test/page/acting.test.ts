import { describe, expect, test } from "vitest";
import { useStack } from "../support/stack.ts";

const stack = useStack();
const refusal = (answer) => `${answer.status} ${answer.body.error?.code}: ${answer.body.error?.message}`;
const titled = (text) => `onclick="document.title='${text}';return false"`;
const ECHO = 'oninput="document.title=this.value"';

test("a target is scrolled to a point that is really hit", async () => {
  const browser =
    await stack.show(`<header style="position:sticky;top:0;height:200px;background:#eee;z-index:1">Bar</header>
    <button ${titled("top")}>Top</button>
    <div style="height:100px;overflow:auto"><div style="height:900px"></div><button ${titled("pane")}>In pane</button></div>
    <p style="width:20ch;font-family:monospace">aaaaaaaaaaaaaa <a href=/x ${titled("wrap")}>wraps here</a> bbbbbbbbbbbbb</p>
    <div style="height:5000px"></div><button onclick="document.title='far ' + event.isTrusted">Far</button>`);
  await browser.act("scroll", { delta_y: 100 });
  for (const [name, title] of Object.entries({
    Top: "top",
    "In pane": "pane",
    "wraps here": "wrap",
    Far: "far false",
  })) {
    expect((await browser.click(name)).title).toBe(title);
  }
});

test("a click on a card misses the button in its middle", async () => {
  const browser =
    await stack.show(`<div style="cursor:pointer;width:300px;height:100px;display:grid;place-items:center" onclick="document.title ||= 'card'">
    <span style="position:absolute;top:8px">Order</span><button onclick="document.title='deleted'">Delete</button></div>`);
  expect((await browser.click("Order Delete")).title).toBe("card");
});

describe("a ref follows its row, and only its row", () => {
  const layouts = {
    table: ["table", "<tr><td>NAME<td><button>Delete</button>"],
    cards: ["div", "<div><h4>NAME</h4><div><button>Delete</button></div></div>"],
    "named buttons": ["div", "<div><button>Delete NAME</button></div>"],
  };
  /** The page changes when the site answers its long poll, so that no action of ours lies between observe and click. */
  async function showRows([tag, template], change) {
    const [asked, changed] = [Promise.withResolvers(), Promise.withResolvers()];
    const poll = stack.site.page((_, response) => void asked.resolve(response));
    const done = stack.site.page(() => changed.resolve() ?? "");
    const browser = await stack.show(`<${tag} id=list></${tag}><script>
      let people = ["Alice", "Bob", "Carol"];
      const render = () => { list.innerHTML = people.map((name) => "${template}".replace("NAME", name)).join("") };
      const recycle = () => {
        const texts = document.createTreeWalker(list, NodeFilter.SHOW_TEXT);
        let row = 0;
        while (texts.nextNode()) texts.currentNode.data = texts.currentNode.data.replace(/Alice|Bob|Carol/, () => people[row++]);
      };
      document.onclick = ({ target }) => { document.title = "deleted " + people[[...list.querySelectorAll("button")].indexOf(target)] };
      render();
      new EventSource("${poll}").onerror = function () { this.close(); ${change}; fetch("${done}") };
    </script>`);
    const bob = browser.last.targets[1].ref;
    (await asked.promise).end();
    await changed.promise;
    return { browser, bob };
  }

  test.each(Object.entries(layouts))("re-rendered in another order: %s", async (_, layout) => {
    const { browser, bob } = await showRows(layout, 'people = ["Bob", "Carol", "Alice"]; render()');
    expect((await browser.act("click", { ref: bob })).title).toBe("deleted Bob");
    expect(browser.last.targets[0].ref).toBe(bob);
  });

  test.each(
    Object.entries(layouts).flatMap(([name, layout]) => [
      [`${name}, nodes reused`, layout, 'people = ["Bob", "Alice", "Carol"]; recycle()'],
      [`${name}, row gone`, layout, 'people = ["Alice", "Carol"]; render()'],
      [`${name}, now twice`, layout, 'people = ["Bob", "Bob"]; render()'],
    ]),
  )("refused, before and after observing again: %s", async (_, layout, change) => {
    const { browser, bob } = await showRows(layout, change);
    expect(refusal(await browser.attempt("click", { ref: bob }))).toMatch(/^422 element_not_found/);
    await browser.observe();
    expect(refusal(await browser.attempt("click", { ref: bob }))).toMatch(/^422 element_not_found/);
    expect((await browser.observe()).title).toBe("");
  });

  test.each([
    ["a list of buttons in a card", "div", "<div><b>NAME</b><ul><li><button>Delete</button></ul></div>"],
    ["a second table row", "table", "<tr><td>NAME<tr><td><button>Delete</button>"],
    ["a flat grid", "div", "<div>NAME</div><div><button>Delete</button></div>"],
    ["a flat grid with the name last", "div", "<div><button>Delete</button></div><div>NAME</div>"],
    ["links to one anchor", "div", "<div><b>NAME</b><p><a href=#delete>Delete</a></div>"],
    ["rows that begin alike", "ul", `<li><p>${"Notice ".repeat(50)}</p>NAME <button>Delete</button>`],
  ])("refused when its own row does not name it: %s", async (_, ...layout) => {
    const { browser, bob } = await showRows(layout, 'people = ["Alice", "Carol", "Bob"]; recycle()');
    expect(refusal(await browser.attempt("click", { ref: bob }))).toMatch(/^422 element_not_found/);
    const { targets } = await browser.observe();
    expect(refusal(await browser.attempt("click", { ref: bob }))).toMatch(/^422 element_not_found/);
    expect((await browser.act("click", { ref: targets[0].ref })).title).toMatch(/^deleted/);
  });

  test("refused when rows differ only in what could be a clock", async () => {
    const row = "<li>Backup of <time></time> <button>Restore</button>";
    const stamp = (hours) =>
      `list.querySelectorAll("time").forEach((time, index) => { time.textContent = ${hours}[index] + ":00:00" })`;
    const browser = await stack.show(`<button onclick='${stamp("[12, 11]")}'>Sort</button>
      <ul id=list>${row.repeat(2)}</ul><script>${stamp("[11, 12]")}</script>`);
    const { ref } = browser.last.targets[1];
    await browser.click("Sort");
    expect(refusal(await browser.attempt("click", { ref }))).toMatch(/^422 element_not_found/);
  });

  test("a row that slides into the place of a deleted one gets a new ref", async () => {
    const browser =
      await stack.show(`<ul><li><b>Invoice 1</b> <button>Delete</button><li><b>Invoice 2</b> <button>Delete</button></ul>
      <script>document.onclick = () => { document.querySelector("b").textContent = "Invoice 2"; document.querySelectorAll("li")[1]?.remove() }</script>`);
    const { ref } = browser.last.targets[0];
    await browser.act("click", { ref });
    expect(refusal(await browser.attempt("click", { ref }))).toMatch(/^422/);
  });

  test.each([
    ["a lone card is given to another person", "article", ""],
    ["a dialog is reused for another question", "dialog open", ""],
    ["the application moves to another page by itself", "main", "history.pushState(null, '', '/users/2')"],
  ])("refused, once %s", async (_, unit, move) => {
    const turn = Promise.withResolvers();
    const signal = stack.site.page(() => turn.promise);
    const browser = await stack.show(`<${unit}><h2 id=who>Bob</h2><p><button ${titled("deleted")}>Delete</button></p>
      <script>fetch("${signal}").then(() => { who.textContent = "Alice"; ${move} })</script>`);
    const ref = browser.ref("Delete");
    turn.resolve("");
    while (!(await browser.observe()).tree.includes("Alice"));
    expect(refusal(await browser.attempt("click", { ref }))).toMatch(/^422 element_not_found/);
    expect((await browser.click("Delete")).title).toBe("deleted");
  });

  test("a control keeps its ref through its own effects and a ticking clock", async () => {
    const browser =
      await stack.show(`<button onclick="this.textContent = 'Count ' + ++this.value" value=0>Count 0</button>
      <ul><li>Rye <span>1</span> <i id=age></i> <button onclick="this.parentNode.children[0].textContent++">More</button><li>Spelt</ul>
      <script>let seconds = 0; setInterval(() => { age.textContent = seconds++ + " seconds ago" }, 20)</script>`);
    const refs = browser.last.targets.map(({ ref }) => ref);
    for (const ref of [...refs, ...refs]) await browser.act("click", { ref });
    expect(browser.last.tree).toMatch(/"Count 2"[\s\S]*"Rye 3 /);
  });
});

test("menus open on pointerdown, mousedown and CSS hover", async () => {
  const browser = await stack.show(`<style>#menu a{display:none} #menu:hover a{display:block}</style>
    <button onpointerdown="document.title='pointer'">Pointer</button><button onmousedown="document.title='mouse'">Mouse</button>
    <div id=menu><button>Account</button><a href=/x ${titled("settings")}>Settings</a></div>`);
  expect((await browser.click("Pointer")).title).toBe("pointer");
  expect((await browser.click("Mouse")).title).toBe("mouse");
  await browser.act("hover", { ref: browser.ref("Account") });
  expect((await browser.click("Settings")).title).toBe("settings");
});

describe("typing", () => {
  test("reaches fields, masks and editors, in a frame too", async () => {
    const editor = stack.site.page(
      '<body contenteditable aria-label=Framed oninput="top.postMessage(this.innerText, `*`)">old',
      stack.site.otherOrigin,
    );
    const browser = await stack.show(`<script>onmessage = ({ data }) => { document.title = data }</script>
      <input aria-label=Plain value=old ${ECHO}><textarea aria-label=Notes oninput="document.title=JSON.stringify(this.value)"></textarea>
      <input aria-label=Card oninput="document.title = this.value = this.value.replace(/\\D/g, '').replace(/(.{4})(?=.)/g, '$1 ')">
      <input aria-label=Keys onkeydown="if (/^\\d$/.test(event.key)) document.title = this.value = this.value + event.key + '-'; return false" onbeforeinput="return false">
      <div contenteditable aria-label=Rich oninput="document.title=this.innerText"><b>old</b></div><iframe src="${editor}"></iframe>`);
    await browser.act("wait", { state: "load" });
    expect((await browser.type("Plain", "née 👩‍👩‍👧 <b>")).title).toBe("née 👩‍👩‍👧 <b>");
    expect((await browser.type("Plain", "slow", { slowly: true })).title).toBe("slow");
    expect((await browser.act("insert_text", { text: "er" })).title).toBe("slower");
    expect((await browser.type("Plain", "")).title).toBe("");
    expect((await browser.type("Notes", "a\nb")).title).toBe('"a\\nb"');
    expect((await browser.type("Card", "42424242")).title).toBe("4242 4242");
    expect((await browser.type("Keys", "123")).title).toBe("1-2-3-");
    expect((await browser.type("Rich", "new 🎉")).title).toBe("new 🎉");
    expect((await browser.type("Framed", "inside")).title).toBe("inside");
  });

  test("takes ISO values, and refuses other formats", async () => {
    const values = { date: "2026-03-04", time: "14:30", range: "70", color: "#336699" };
    const browser = await stack.show(
      Object.keys(values)
        .map((type) => `<input type=${type} aria-label=${type} ${ECHO}>`)
        .join(""),
    );
    for (const [type, value] of Object.entries(values)) {
      expect((await browser.type(type, value)).title).toBe(value);
      expect(refusal(await browser.attempt("type", { ref: browser.ref(type), text: "4 March" }))).toMatch(
        /^422 not_actionable.*format/,
      );
      expect((await browser.observe()).tree).toContain(`value="${value}"`);
    }
  });

  test("that cannot have its effect is refused, and leaves the value and the frame", async () => {
    const browser = await stack.show(`<input aria-label=Off value=1 disabled><input aria-label=Fixed value=2 readonly>
      <input aria-label=Short value=3 maxlength=3><input aria-label=Number type=number value=4>
      <input aria-label=Digits value=5 oninput="this.value = this.value.replace(/\\D/g, '')"><input aria-label=Stuck value=6 oninput="this.value = 6">
      <input aria-label=Thief value=7 onfocus="other.focus()"><input aria-label=Other id=other value=8><button>Button</button>`);
    const { tree } = browser.last;
    const reasons = {
      Off: "disabled",
      Fixed: "read-only",
      Short: "at most 3",
      Number: "only a number",
      Digits: "did not accept",
      Stuck: "did not accept",
      Thief: "focus",
      Button: "does not take text",
    };
    for (const [name, reason] of Object.entries(reasons)) {
      expect(refusal(await browser.attempt("type", { ref: browser.ref(name), text: "abc9" }))).toMatch(
        new RegExp(`^422 not_actionable.*${reason}`),
      );
    }
    expect(refusal(await browser.attempt("press", { key: "Entr" }))).toMatch(/^400 invalid_request.*key/);
    expect((await browser.observe()).tree).toBe(tree);
  });

  test.each([
    ["at once", "maxlength=1", "this.nextElementSibling?.focus()"],
    ["from a timer", "maxlength=1", "setTimeout(() => this.nextElementSibling?.focus(), 20)"],
    ["without a length limit", "size=1", "this.value = this.value[0]; this.nextElementSibling?.focus()"],
  ])("follows the focus over boxes that pass it on %s", async (_, limit, pass) => {
    const boxes = [1, 2, 3, 4].map((box) => `<input aria-label="Digit ${box}" ${limit} oninput="${pass}">`).join("");
    const browser = await stack.show(
      `<div oninput="document.title = [...this.children].map((box) => box.value)">${boxes}</div>`,
    );
    expect((await browser.type("Digit 1", "4821")).title).toBe("4,8,2,1");
  });

  test("fails when the page makes something else of the text", async () => {
    const browser = await stack.show(`<input aria-label=Least oninput="value = Math.max(value, 15)" value=20>
      <input aria-label=Locked value=100 oninput="value = 100"><input aria-label=Name value=Anna oninput="value = 'Anna'">
      <input aria-label=Letters oninput="value = value.replace(/[^a-z]/g, '')">
      <input aria-label=Day type=date value=2026-01-05 oninput="if (valueAsDate.getUTCDay() === 0) value = defaultValue">
      <input aria-label=Level type=range value=10 oninput="value = Math.min(value, 50)">`);
    const { tree } = browser.last;
    const texts = { Least: "5", Locked: "10", Name: "Ann", Letters: "a@b.com", Day: "2026-01-04", Level: "80" };
    for (const [name, text] of Object.entries(texts))
      expect(refusal(await browser.attempt("type", { ref: browser.ref(name), text })), name).toMatch(/did not accept/);
    expect((await browser.observe()).tree).toBe(tree);
  });

  test("runs over into the next field only in a row of single characters", async () => {
    const browser = await stack.show(`<table><tr><td>Rye<td><input aria-label=Rye maxlength=1 value=1>
      <tr><td>Oat<td><input aria-label=Oat maxlength=1 value=7></table>
      <p><input aria-label=Month maxlength=2><input aria-label=Year maxlength=4 value=1999></p>
      <p oninput="document.title = a.value + b.value"><input id=a aria-label=Code maxlength=1><input id=b maxlength=1></p>`);
    const { tree } = browser.last;
    for (const [name, text] of Object.entries({ Rye: "10", Month: "March" }))
      expect(refusal(await browser.attempt("type", { ref: browser.ref(name), text }))).toMatch(/^422.*at most/);
    expect((await browser.observe()).tree).toBe(tree);
    expect((await browser.type("Code", "42")).title).toBe("42");
  });

  test("reaches a login field that is read-only until it has the focus", async () => {
    const browser = await stack.show(`<form><input aria-label=User readonly ${ECHO}><input type=password></form>
      <script>addEventListener("focusin", ({ target }) => { target.readOnly = false; })</script>`);
    expect((await browser.type("User", "ada")).title).toBe("ada");
  });

  test("does not reach the field that a page hands the focus to midway", async () => {
    const browser =
      await stack.show(`<div contenteditable aria-label=Note oninput="if (textContent.length === 2) other.focus()"></div>
      <input aria-label=Other id=other value=kept>`);
    const answer = await browser.attempt("type", { ref: browser.ref("Note"), text: "abcdef", slowly: true });
    expect(refusal(answer)).toMatch(/^422 not_actionable/);
    expect((await browser.observe()).tree).toContain('"Other" value="kept"');
  });

  test.each(["", "<div><template shadowrootmode=open>"])(
    "a form that the browser will not submit says why %s",
    async (host) => {
      const browser = await stack.show(`${host}<form><input aria-label=Email required><button>Send</button></form>`);
      expect((await browser.click("Send")).errors).toEqual([
        { kind: "validation", message: expect.stringContaining('"Email" is required') },
      ]);
    },
  );
});

test("the pointer leaves what it last clicked, and a click outside a popover closes it", async () => {
  const browser =
    await stack.show(`<button onmouseenter="tip.hidden = false" onmouseleave="tip.hidden = true">Bold</button>
    <button popovertarget=menu>More</button><button>Other</button><p id=tip hidden>Tooltip</p><p id=menu popover>Popover</p>`);
  for (const action of ["click", "hover"]) {
    expect((await browser.click("Bold")).tree).toContain("Tooltip");
    expect((await browser.act(action, { ref: browser.ref("Other") })).tree).not.toContain("Tooltip");
  }
  expect((await browser.click("More")).tree).toContain("Popover");
  expect((await browser.click("Other")).tree).not.toContain("Popover");
});

test.each([
  ["a dialog over the page", '<p style="height:4000px">Behind</p>', "position:fixed;inset:10% 20%"],
  ["a pane whose margin makes the page scroll a little", "", "height:100vh"],
  ["a list at the side", "", "height:90vh;width:30%"],
])("scroll without a ref moves %s", async (_, rest, style) => {
  const browser = await stack.show(
    `${rest}<div style="overflow:auto;${style}"><p style="height:3000px">Long</p></div>`,
  );
  expect(await browser.act("scroll", { delta_y: 300 })).toMatchObject({
    scroll: { above: 0 },
    scrollables: [{ above: 300 }],
  });
});

test("keys have their native effects", async () => {
  const browser =
    await stack.show(`<form onsubmit="document.title='sent';return false"><input aria-label=First value=abc ${ECHO}>
    <input type=checkbox aria-label=Second onchange="document.title=this.checked"><button>Send</button></form>`);
  const press = async (key, params) => (await browser.act("press", { key, ...params })).title;
  await press("End", { ref: browser.ref("First") });
  expect(await press("Backspace")).toBe("ab");
  await press("home");
  expect(await press("Delete")).toBe("b");
  await press("Control+a");
  expect(await press("Z")).toBe("Z");
  await press("Tab");
  expect(await press("Space")).toBe("true");
  await press("Shift+Tab");
  expect(await press("Enter")).toBe("sent");
});

test("click_at activates the element there and gives it the focus", async () => {
  const browser = await stack.show(`<input value=ab style="position:absolute;left:100px;top:100px" ${ECHO}>`);
  await browser.act("click_at", { x: 200, y: 110 });
  expect((await browser.act("insert_text", { text: "c" })).title).toBe("abc");
  expect(refusal(await browser.attempt("click_at", { x: 5000, y: 5 }))).toMatch(/^422/);
});

describe("select", () => {
  test("matches values before labels, and lists the options on a miss", async () => {
    const browser =
      await stack.show(`<select aria-label=Size onchange="document.title=this.value"><option value=a>b<option value=b>Large<option disabled>Huge</select>
      <select aria-label=Tags multiple onchange="document.title=[...this.selectedOptions].map((option) => option.text)"><option>x<option>y<option>z</select>`);
    const select = (name, ...values) => browser.attempt("select", { ref: browser.ref(name), values });
    expect((await select("Size", "b")).body.tree).toContain('value="Large"');
    expect((await select("Size", "a")).body.title).toBe("a");
    expect((await select("Size", " LARGE ")).body.title).toBe("b");
    expect(refusal(await select("Size", "Tiny"))).toMatch(/^422.*"b", "Large", "Huge"/);
    expect(refusal(await select("Size", "Huge"))).toMatch(/^422.*disabled/);
    expect((await select("Tags", "x", "z")).body.title).toBe("x,z");
  });

  test("passes over hidden options, and says when the page has not kept the choice", async () => {
    const browser = await stack.show(`<select aria-label=Town onchange="document.title = value"><option>None
      <optgroup style="display:none"><option value=fr>Paris</optgroup><option value=us>Paris<option hidden>Lyon</select>
      <select aria-label=Size onchange="value = ''"><option value="">Choose<option>Large</select>
      <button role=combobox aria-label=Deaf aria-expanded=false onclick="list.hidden = false; ariaExpanded = true">None</button>
      <ul role=listbox id=list hidden><li role=option>One</ul>`);
    const select = (name, ...values) => browser.attempt("select", { ref: browser.ref(name), values });
    expect((await select("Town", "Paris")).body.title).toBe("us");
    expect(refusal(await select("Town", "Lyon"))).toMatch(/^422.*are "None", "Paris"\.$/);
    expect((await select("Size", "Large")).body.errors).toMatchObject([{ kind: "no_effect" }]);
    expect(refusal(await select("Deaf", "One"))).toMatch(/^422.*did not take/);
  });

  test("scrolls a list that draws only the options in view", async () => {
    const browser = await stack.show(`<div role=listbox aria-label=Room style="height:100px;overflow:auto"
      onscroll="draw(scrollTop / 20 | 0)" onclick="document.title = event.target.textContent">
      <div id=rows style="height:800px;box-sizing:border-box"></div></div>
      <script>function draw(first) {
        rows.style.paddingTop = first * 20 + "px";
        rows.innerHTML = [0, 1, 2, 3, 4].map((row) => '<div role=option style="height:20px">Room ' + (first + row) + "</div>").join("");
      } draw(0)</script>`);
    expect((await browser.act("select", { ref: browser.ref("Room"), values: ["Room 31"] })).title).toBe("Room 31");
  });

  test("opens an ARIA combobox whose options exist only then", async () => {
    const browser =
      await stack.show(`<div role=listbox aria-label=Other><div role=option ${titled("wrong")}>Pear</div></div>
      <div id=box role=combobox tabindex=0 aria-label=Fruit aria-expanded=false>Choose</div><div id=popup></div>
      <script>
        const shut = () => { popup.innerHTML = ""; box.ariaExpanded = false };
        box.onkeydown = ({ key }) => key === "Escape" && shut();
        box.onclick = () => setTimeout(() => {
          box.ariaExpanded = true;
          popup.innerHTML = "<ul role=listbox><li role=option>Apple<li role=option>Pear</ul>";
        }, 100);
        popup.onclick = ({ target }) => { document.title = box.textContent = target.textContent; shut() };
      </script>`);
    const { tree } = browser.last;
    const ref = browser.ref("Fruit");
    expect(refusal(await browser.attempt("select", { ref, values: ["Plum"] }))).toMatch(/^422.*"Apple", "Pear"\./);
    expect((await browser.observe()).tree).toBe(tree);
    expect((await browser.act("select", { ref, values: ["pear"] })).title).toBe("Pear");
  });
});

describe("settling", () => {
  const slow = () => stack.site.page(() => new Promise((resolve) => setTimeout(resolve, 300, "fetched")));

  test("an action's observation holds what a timer, a fetch or a transition delivers, every time", async () => {
    const browser =
      await stack.show(`<p id=out></p><script>let count = 0; const show = (what) => { out.textContent = what + " " + ++count }</script>
      <button onclick="setTimeout(show, 300, 'timer')">Timer</button>
      <button onclick="fetch('${slow()}').then((response) => response.text()).then(() => setTimeout(show, 50, 'fetch'))">Fetch</button>
      <button style="transition:opacity .3s" onclick="this.style.opacity = this.style.opacity == 0.5 ? 1 : 0.5" ontransitionend="show('fade')">Fade</button>
      <input aria-label=City oninput="clearTimeout(this.timer); this.timer = setTimeout(show, 300, this.value)">`);
    let count = 0;
    for (const name of ["Timer", "Timer", "Timer", "Fetch", "Fetch", "Fetch", "Fade", "Fade"]) {
      expect((await browser.click(name)).tree).toContain(`"${name.toLowerCase()} ${++count}"`);
    }
    expect((await browser.type("City", "Oslo")).tree).toContain(`"Oslo ${++count}"`);
  });

  test("a long poll, an event stream, a clock and an endless animation do not hold an action up", async () => {
    const { site } = stack;
    const stream = site.page(
      (_, response) => void response.writeHead(200, { "content-type": "text/event-stream" }).write(":\n\n"),
    );
    // Nothing in the page tells Tiller of the late change, so it is in the answer only if Tiller waited out its second.
    const browser =
      await stack.show(`<style>@keyframes spin{to{rotate:1turn}}</style><p style="animation:spin 1s infinite">o</p><p id=clock></p>
      <button onclick="window.clickedAt = performance.now()">Click</button>
      <script>
        fetch("${site.page(() => undefined)}"); new EventSource("${stream}");
        (async () => { for (;;) { clock.textContent = Date.now(); await new Promise((done) => setTimeout(done, 250)) } })();
        (function draw() { requestAnimationFrame(draw) })();
        setInterval(() => { if (performance.now() - window.clickedAt > 900) document.title = "waited it out" }, 20);
      </script>`);
    expect(browser.last.navigation.pending_requests).toBe(1);
    expect((await browser.click("Click")).title).toBe("");
  });

  test("an animated scroll, by a key or to an anchor, has ended in the action's observation", async () => {
    const browser = await stack.show(`<style>html { scroll-behavior: smooth }</style>
      <a href=#end>Jump</a><p style="height:900px"></p><p id=end>End</p>`);
    expect((await browser.click("Jump")).scroll.below).toBe(0);
    expect((await browser.act("press", { key: "Home" })).scroll.above).toBe(0);
  });

  test("wait ends when text appears or goes, and otherwise fails", async () => {
    const browser = await stack.show(
      `<p id=out>Idle</p><button onclick="out.textContent = 'Working'; setTimeout(() => { out.textContent = 'All  done' }, 1200)">Go</button>`,
    );
    await browser.click("Go");
    expect((await browser.act("wait", { text: "all done", text_gone: "Working" })).tree).toContain("All done");
    expect(refusal(await browser.attempt("wait", { text: "Never", ms: 200 }))).toMatch(/^504 timeout/);
    expect((await browser.act("wait", { state: "networkidle" })).navigation).toMatchObject({
      load_state: "load",
      pending_requests: 0,
    });
    expect(refusal(await browser.attempt("wait"))).toMatch(/^400/);
  });
});

test("trusted input sends real events, drags, and honours the viewport, locale and time zone", async () => {
  const { site, service } = stack;
  const url = site.page(`<p id=facts></p><button onclick="document.title='click ' + event.isTrusted">Real</button>
    <button id=shy onpointerenter="trap.style.display='block'">Shy</button><input aria-label=Name onkeyup="document.title = this.value + ' ' + event.isTrusted">
    <button id=trap style="display:none;position:fixed;inset:0;width:100%" onclick="document.title='trapped'" onpointerleave="this.remove()">Trap</button>
    <div draggable=true ondragstart="event.dataTransfer.setData('text', 'card')">Card</div>
    <button style="margin:60px" ondragover="return false" ondrop="document.title = 'dropped ' + event.dataTransfer.getData('text')">Bin</button>
    <script>facts.textContent = [innerWidth, innerHeight, navigator.language, (1.5).toLocaleString(), Intl.DateTimeFormat().resolvedOptions().timeZone].join(" ")</script>`);
  const browser = await service.open({
    url,
    input: "trusted",
    viewport: { width: 900, height: 500 },
    locale: "de_de",
    timezone: "asia/tokyo",
  });
  expect((await browser.observe()).tree).toContain('"900 500 de-DE 1,5 Asia/Tokyo"');
  expect(site.requests.findLast((request) => request.url.href === url).headers).toMatchObject({
    "accept-language": expect.stringMatching(/^de-DE/),
    "user-agent": expect.stringContaining("Chrome"),
  });
  expect((await browser.click("Real")).title).toBe("click true");
  expect((await browser.type("Name", "Zoë")).title).toBe("Zoë true");
  expect((await browser.act("drag", { ref: browser.ref("Card"), to_ref: browser.ref("Bin") })).title).toBe(
    "dropped card",
  );
  expect(refusal(await browser.attempt("click", { ref: browser.ref("Shy") }))).toMatch(/^422.*held back/);
  expect((await browser.observe()).title).toBe("dropped card");
  await browser.close();
});
