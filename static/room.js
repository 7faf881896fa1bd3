// The heights of a player's parts. The loader keeps that room until the player arrives, `layout.css`
// gives the parts the same, and the build makes `stuckpod.css` of these rules. The tests hold all three
// to one height.

/** The screen is the picture, the words and the bar of buttons, and is never higher than the room in the window. */
export const ROOM = `slot,.root{--room:max(300px,100svh - var(--above-stuckpod,80px) - 2px);--width:(100cqw - 2px);
--picture:min(398px,var(--width)*398/300);--words:143px;--bar:96px;--openers:46px;--rest:175px;
--screen:min(var(--room),var(--picture) + var(--words) + var(--bar))}
@container (width>=480px){slot,.root{--rest:155px}}
@media (height<760px){slot,.root{--words:111px;--bar:88px;--openers:44px}}
@container (width>=682px){slot,.root{--picture:max(440px,var(--width)*440/748);--words:110px;--bar:100px;--openers:48px}}
@container (width>=800px){slot,.root{--bar:52px;--openers:0px}}
@container (width>=1000px){slot,.root{--width:(100cqw - 318px)}}
:host([compact]:not([compact=false])) :is(slot,.root){--width:(100cqw - 2px);--rest:2px;
--screen:min(var(--room),var(--picture) + var(--words) + var(--bar) - var(--openers))}
@media (height<480px){@container (560px<=width<1000px){slot{--screen:var(--room)!important}}}`;
