import { reactive } from "vue/dist/vue.esm-bundler.js";
import { FRUIT } from "./_page.js";
import { mount } from "./_vuetify.js";

mount(
  null,
  `<v-form @submit.prevent="value = { ...form }">
    <v-text-field v-model="form.name" label="Name" /><v-text-field v-model="form.email" label="Email" type="email" />
    <v-number-input v-model="form.age" label="Age" /><v-text-field v-model="form.day" label="Day" type="date" />
    <v-select v-model="form.favourite" label="Favourite" :items="FRUIT" />
    <v-select v-model="form.others" label="Others" :items="FRUIT" multiple />
    <v-radio-group v-model="form.size"><v-radio label="Small" value="Small" /><v-radio label="Large" value="Large" /></v-radio-group>
    <v-switch v-model="form.news" label="News" /><v-checkbox v-model="form.terms" label="Terms" />
    <v-textarea v-model="form.notes" label="Notes" /><v-btn type="submit">Save</v-btn>
  </v-form>`,
  { FRUIT, form: reactive({}) },
);
