pub(crate) fn play() -> minifb::Result<()> {
    Ok(())
}
