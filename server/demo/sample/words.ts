export const WELCOME = `# Start here
Every change here is an event in a log.

- Press **Shift H** and drag the slider to watch it being made.
- Select a poster and press **Shift C** to compare its versions.
- The page is **stale**. Select it and press **I** to see why.
- Select the outline and the posters. Press **M** for a deck, a site or a film.
- **Watch the demo**, in the menu at the top left, shows agents at work.
- **Shift 1** zooms out to a lecture, a site and a film that a model made.
- Double-click to write. **?** lists every key.`;

export const OUTLINE = `# Night Market
Fridays in June, on the old quay

## At dusk
The stalls open along the water.

## After dark
The lanterns are lit, and the band begins.`;

export const BRIEF = `## Brief
Announce a **night market** on the old quay, every Friday in June.

- [x] A poster
- [x] A one-page site
- [x] Slides for the stallholders
- [ ] A ten-second teaser`;

export const FIRST_TAGLINE = "## Food and music on the quay";
export const TAGLINE = "## Stay out. The lanterns are lit.";

export const PAGE = `<!doctype html>
<html lang="en">
<title>Night Market</title>
<style>
  body { margin: 0; min-height: 100vh; display: grid; place-content: center; text-align: center;
    font: 24px system-ui, sans-serif; color: #fff; background: linear-gradient(#101a45, #4a2f78) }
  h1 { margin: 0; font-size: 88px; letter-spacing: -.03em; color: #ffb703 }
  button { justify-self: center; padding: .7em 1.4em; border: 0; border-radius: 2em; font: inherit; background: #ffe29a }
</style>
<h1>Night Market</h1>
<p>Food and music on the quay</p>
<button onclick="this.textContent = 'Every Friday in June'">When is it?</button>
</html>`;

export const SLIDES = [
  "# Night Market\nFridays in June, on the old quay",
  "## Your stall\n- Set up from five\n- Power and a lantern are provided\n- Pack down by midnight",
];
