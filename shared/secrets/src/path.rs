//! A secret's path, which is the same in every place that keeps secrets.

use slotkeeper_engine::SecretKind;
use slotkeeper_rules::base::id::BusinessId;
use slotkeeper_store::Fault;

/// Gives `KIND/BUSINESS/NAME`. The kind comes first, so that IAM can grant one kind for every business.
///
/// Fails unless `name` is of ASCII letters, digits, `-` and `_`. It comes from a table, and must not lead to another folder.
pub fn of(kind: SecretKind, business: &BusinessId, name: &str) -> Result<String, Fault> {
    if name.is_empty() || !name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte)) {
        return Err(Fault::permanent("a secret's name is malformed"));
    }
    Ok(format!("{kind}/{business}/{name}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_cannot_leave_its_folder() {
        let business = "aurora".to_owned().try_into().unwrap();
        let path = |name| of(SecretKind::Endpoint, &business, name).ok();
        assert_eq!(path("WH-5CJ8TQ2M").as_deref(), Some("endpoint/aurora/WH-5CJ8TQ2M"));
        assert_eq!(["", "..", "../../stripe/aurora/key", "a:1"].map(path), [None, None, None, None]);
    }
}
