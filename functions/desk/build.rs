//! Joins the desk's page, so that a mistake in its imports fails the build.

use std::{env, io};

fn main() -> io::Result<()> {
    let web = env::current_dir()?.join("web");
    // The command's build script joins these modules into the demo, and reads this as DEP_SLOTKEEPER_DESK_WEB.
    println!("cargo::metadata=web={}", web.display());
    slotkeeper_joiner::build("functions/desk/web/desk.html", &[("functions/desk/web", &web)])
}
