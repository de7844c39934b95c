// The header's menus. The address holds the choices, so that a reload or Back keeps them.
import { pickLocale } from "softland/client";
import ar from "softland/locales/ar";
import de from "softland/locales/de";
import en from "softland/locales/en";
import es from "softland/locales/es";
import fr from "softland/locales/fr";
import ja from "softland/locales/ja";
import ptBR from "softland/locales/pt-BR";
import zhCN from "softland/locales/zh-CN";

const catalogues = [en, ar, de, es, fr, ja, ptBR, zhCN];
const form = document.querySelector("#menus");
const { lang, theme } = form.elements;
const chosen = new URLSearchParams(location.search);

const nameOf = ({ tag }) => new Intl.DisplayNames(tag, { type: "language" }).of(tag);
lang.append(...catalogues.map((it) => Object.assign(new Option(nameOf(it), it.tag), { lang: it.tag })));
for (const menu of form.elements)
  for (const option of menu.options) if (option.value === chosen.get(menu.name)) option.selected = true;
lang.value = (pickLocale(catalogues, chosen.get("lang") ?? navigator.languages) ?? en).tag;

function apply() {
  // The notices follow the page's `color-scheme`, which style.css takes from this.
  document.documentElement.dataset.theme = theme.value;
  for (const link of document.querySelectorAll("nav a")) link.search = location.search;
}
apply();

export const readChoices = () => ({
  ...Object.fromEntries(new FormData(form)),
  locale: catalogues[lang.selectedIndex],
});

export function onChoice(listener) {
  form.addEventListener("change", () => {
    history.replaceState(null, "", `?${new URLSearchParams(new FormData(form))}`);
    apply();
    listener(readChoices());
  });
}
