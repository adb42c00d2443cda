document.documentElement.classList.add("js");
const watcher = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target } of entries) if (isIntersecting) target.classList.add("seen");
});
for (const plate of document.querySelectorAll(".plate")) watcher.observe(plate);
