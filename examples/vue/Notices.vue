<script setup>
import { noticeStore } from "softland/ui";
import { onMounted, onUnmounted, shallowRef } from "vue";

const { dispatcher, actions = {} } = defineProps(["dispatcher", "actions"]);
const store = noticeStore(dispatcher);
const toasts = shallowRef([]);
onMounted(() => onUnmounted(store.subscribe((notices) => (toasts.value = notices.toasts))));

function act(id, notice) {
  store.act(id);
  actions[notice.action](notice);
}
</script>

<template>
  <ul aria-live="polite">
    <li v-for="{ id, notice, label, isWaiting } in toasts" :key="id">
      <strong>{{ notice.title }}</strong> {{ notice.message }}
      <button v-if="actions[notice.action]" :disabled="isWaiting" @click="act(id, notice)">{{ label }}</button>
      <button @click="store.dismiss(id)">Dismiss</button>
    </li>
  </ul>
</template>
