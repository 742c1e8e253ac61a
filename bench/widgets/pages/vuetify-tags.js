import { FRUIT } from "./_page.js";
import { mount } from "./_vuetify.js";

mount(["Apple"], '<v-autocomplete v-model="value" label="Fruit" :items="FRUIT" multiple chips closable-chips />', {
  FRUIT,
});
