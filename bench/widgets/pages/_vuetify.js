import { createApp, ref, watchEffect } from "vue/dist/vue.esm-bundler.js";
import { createVuetify } from "vuetify/dist/vuetify.esm.js";
import "vuetify/dist/vuetify.css";
import { app, report } from "./_page.js";

/** Mounts a template that binds `value`, and reports the value. */
export function mount(initial, template, data = {}) {
  const value = ref(initial);
  watchEffect(() => report(value.value));
  createApp({ template: `<v-app><v-main class="pa-8">${template}</v-main></v-app>`, setup: () => ({ value, ...data }) })
    .use(createVuetify())
    .mount(app);
}
