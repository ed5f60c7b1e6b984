for (const control of document.querySelectorAll(".control")) {
  const slider = control.querySelector("input");
  const frames = control.parentElement.querySelectorAll(".frame");
  const show = () => {
    frames.forEach((frame, index) => (frame.hidden = index !== slider.valueAsNumber));
    slider.setAttribute("aria-valuetext", frames[slider.value].dataset.label);
  };
  const [back, forward] = control.querySelectorAll("button");
  back.onclick = () => (slider.stepDown(), show());
  forward.onclick = () => (slider.stepUp(), show());
  slider.oninput = show;
  show();
  control.hidden = false;
}
