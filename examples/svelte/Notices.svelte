<script>
  import { noticeStore } from "softland/ui";

  const { dispatcher, actions = {} } = $props();
  const notices = $derived(noticeStore(dispatcher));

  function act(id, notice) {
    notices.act(id);
    actions[notice.action](notice);
  }
</script>

<ul aria-live="polite">
  {#each $notices.toasts as { id, notice, label, isWaiting } (id)}
    <li>
      <strong>{notice.title}</strong>
      {notice.message}
      {#if actions[notice.action]}
        <button disabled={isWaiting} onclick={() => act(id, notice)}>{label}</button>
      {/if}
      <button onclick={() => notices.dismiss(id)}>Dismiss</button>
    </li>
  {/each}
</ul>
