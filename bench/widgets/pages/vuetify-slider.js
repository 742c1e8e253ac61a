import { mount } from "./_vuetify.js";

mount(20, '<v-slider v-model="value" label="Volume" :step="1" />');
