//! E-mail addresses.

/// The longest address that mail servers must accept.
pub const MAX_EMAIL: usize = 254;

/// Whether `text` is one address with nothing around it. Only sending to an address can show that it exists.
pub fn is_address(text: &str) -> bool {
    let is_plain = !text.contains(|c: char| c.is_whitespace() || c.is_control() || ",;<".contains(c));
    let parts: Vec<&str> = text.split('@').collect();
    is_plain && text.len() <= MAX_EMAIL && parts.len() == 2 && !parts.contains(&"")
}
