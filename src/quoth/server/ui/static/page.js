// Comforts only: every page works without this script. It reads no stored text, and asks nothing of the server.
"use strict";

// Escape closes the form that has the focus, or else every open one.
document.addEventListener("keydown", (event) => {
  if (event.key !== "Escape") return;
  const own = document.activeElement.closest("details[open]");
  for (const details of own ? [own] : document.querySelectorAll("details[open]")) details.open = false;
  own?.querySelector("summary").focus();
});

// "Select all", the count, and Shift with a click for a run of boxes.
for (const form of document.querySelectorAll("form.selection")) {
  const boxes = [...form.querySelectorAll(".tick")];
  const all = form.querySelector("[data-all]");
  let last = null;
  all.closest("label").hidden = false;
  form.addEventListener("click", ({ target, shiftKey }) => {
    const place = boxes.indexOf(target);
    if (target === all) {
      for (const box of boxes) box.checked = all.checked;
    } else if (place < 0) {
      return;
    } else if (shiftKey && last !== null) {
      for (const box of boxes.slice(Math.min(last, place), Math.max(last, place))) box.checked = target.checked;
      boxes[last].checked = target.checked;
    }
    last = place < 0 ? null : place;
    const count = boxes.filter((box) => box.checked).length;
    all.checked = count === boxes.length;
    all.indeterminate = count > 0 && !all.checked;
    form.querySelector("output").value = count ? `(${count} selected)` : "";
  });
}

// A second click would hide the answer to the first, with its counts and its Undo. A form whose answer never came can
// be sent again after a while, or on coming back to the page.
const RESEND_AFTER_MS = 10000;
let sentAt = -Infinity;
window.addEventListener("pageshow", () => (sentAt = -Infinity));
document.addEventListener("submit", (event) => {
  if (event.timeStamp - sentAt < RESEND_AFTER_MS) return event.preventDefault();
  sentAt = event.timeStamp;
  if (document.querySelector("form.selection")) keepPlace();
});

// After an action, a list opens where it was left. The notice's height is allowed for, so that the rows stay still.
const topOfList = () => document.querySelector("form.selection").offsetTop;

function keepPlace() {
  sessionStorage.setItem("place", JSON.stringify([location.pathname, scrollY - topOfList()]));
}

if (document.querySelector("form.selection")) {
  const [path, depth] = JSON.parse(sessionStorage.getItem("place") ?? "[]");
  sessionStorage.removeItem("place");
  if (path === location.pathname && depth > 0 && document.querySelector(".done")) scrollTo(0, topOfList() + depth);
}
