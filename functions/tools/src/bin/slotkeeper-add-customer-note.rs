fn main() -> Result<(), slotkeeper_runtime::Error> {
    slotkeeper_runtime::serve(&slotkeeper_tools::owner::add_customer_note::TOOL)
}
