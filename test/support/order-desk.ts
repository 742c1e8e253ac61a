const escapeHtml = (text) => String(text).replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);

/** A small back office on the site, behind a sign-in. Its `state` is what the tests judge by. */
export function serveOrderDesk(site, password) {
  const desk = {
    url: `${site.origin}/desk`,
    labels: {},
    state: {},
    reset() {
      desk.labels = { save: "Place order", saveId: "place" };
      desk.isSilent = false;
      desk.state = {
        signIns: 0,
        orders: [],
        customers: [
          { name: "Alder Ltd", email: "pay@alder.test", parent: "Cedar" },
          { name: "Birch", email: "hi@birch.test", parent: "Alder Ltd" },
          { name: "Birch & Sons", email: "sons@birch.test", parent: "Birch" },
          { name: "Maple Foods", email: "eat@maple.test", parent: "" },
        ],
      };
    },
  };
  desk.reset();
  let flash = "";
  const redirect = (response, location, message = "") => {
    flash = message;
    response.writeHead(303, { location }).end();
  };
  const page = (html) => {
    const message = flash && `<p role=status>${escapeHtml(flash)}</p>`;
    flash = "";
    return `<nav><a href=/desk>Customers</a> <a href=/desk/about>About</a></nav><main>${message}${html}</main>`;
  };
  const guarded = (route) => (request, response) =>
    request.headers.cookie?.includes("desk=in")
      ? route(request, response, new URLSearchParams(request.body))
      : redirect(response, "/desk/login");

  site.routes["/desk/login"] = (request, response) => {
    if (new URLSearchParams(request.body).get("password") === password) {
      desk.state.signIns++;
      response.setHeader("set-cookie", "desk=in; Max-Age=3600; Path=/");
      return redirect(response, "/desk");
    }
    return `<h1>Sign in</h1><form method=post><label>User <input name=user></label>
      <label>Password <input type=password name=password></label><button>Sign in</button></form>`;
  };
  site.routes["/desk/about"] = page("<h1>About</h1>");
  site.routes["/desk"] = guarded(({ query }) => {
    const sought = query.get("q") ?? "";
    const rows = desk.state.customers
      .filter((customer) => Object.values(customer).some((text) => text.includes(sought)))
      .map(({ name, email, parent }) => {
        const id = encodeURIComponent(name);
        return `<tr><td><a href="/desk/order?for=${id}">${escapeHtml(name)}</a><td>${email}<td>${escapeHtml(parent)}
          <td><form method=post action="/desk/delete?name=${id}"><button>Delete</button></form>`;
      });
    return page(
      `<h1>Customers</h1><form><input type=search name=q aria-label=Search></form><table>${rows.join("")}</table>`,
    );
  });
  site.routes["/desk/delete"] = guarded(({ query }, response) => {
    desk.state.customers = desk.state.customers.filter(({ name }) => name !== query.get("name"));
    redirect(response, "/desk");
  });
  site.routes["/desk/order"] = guarded(({ method, query }, response, form) => {
    const customer = query.get("for");
    const isValid = Number(form.get("quantity")) > 0;
    if (method === "POST" && isValid) {
      if (desk.isSilent) return redirect(response, "/desk");
      const number = 1040 + desk.state.orders.push({ customer, ...Object.fromEntries(form) });
      return redirect(response, "/desk", `Order ${number} for ${customer} was placed.`);
    }
    const error = method === "POST" ? "<p role=alert class=error>The quantity must be positive.</p>" : "";
    return page(`<h1>${escapeHtml(customer)}</h1>${error}<form method=post>
      <p><label>Quantity <input name=quantity ${error && "aria-invalid=true"}></label>
      <p><label>Size <select name=size><option>Small<option>Large</select></label>
      <p><label>Note line 2 <input name=note></label>
      <p><label><input type=checkbox name=rush ${customer === "Birch" ? "checked" : ""}> Rush</label>
      <p><button id=${desk.labels.saveId}>${desk.labels.save}</button></form>`);
  });
  return desk;
}
