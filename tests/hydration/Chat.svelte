<!-- As SvelteKit does, it adds the announcer once it has mounted. -->
<script>
  import { onMount } from "svelte";

  let { href } = $props();
  let draft = $state("");
  let mounted = $state(false);
  onMount(() => {
    mounted = true;
    window.hydrated = ["page"];
  });
</script>

<nav>{#each [href] as each}<div><a id="row" href={each} style="display: block">Tides</a></div>{/each}</nav>
<main>
  {#if href}<button aria-label="Share conversation">Share</button>{/if}
  <form><textarea bind:value={draft}></textarea></form>
</main>
{#if mounted}<div id="svelte-announcer"></div>{/if}
