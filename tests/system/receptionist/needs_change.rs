//! A booking that cannot go ahead as it is.

use super::*;

/// Whether each tool that shows Carla's booking says that it needs a change. They must agree.
async fn is_flagged(carla: &Shop, id: &str) -> bool {
    let owner = carla.as_role(json!({"role": "owner"})).await;
    let listed = carla.call("find_bookings", json!({})).await["bookings"][0].take();
    let confirm = json!({"appointmentId": id, "status": "confirmed"});
    let flags = [
        listed["needs_change"].clone(),
        carla.call("find_bookings", json!({"booking_id": id})).await["bookings"][0]["needs_change"].take(),
        carla.call("list_services", json!({})).await["caller"]["next_booking"]["needs_change"].take(),
        owner.call("get_appointments_today", json!({"date": WED})).await["appointments"][0]["needsChange"].take(),
        owner.call("get_customer_by_phone", json!({"phone": CARLA})).await["matches"][0]["appointments"][0]
            ["needsChange"]
            .take(),
        owner.call("get_waiting", json!({})).await.pointer("/items/0/appointment/needsChange").cloned().into(),
        done(owner.call("update_appointment_status", confirm).await)["appointment"]["needsChange"].take(),
        listed["say"].as_str().expect("words").contains("cannot go ahead").into(),
    ]
    .map(|flag| flag == true);
    assert!(flags.iter().all(|flag| *flag == flags[0]), "{flags:?}");
    flags[0]
}

#[tokio::test]
async fn a_booking_needs_a_change_while_its_person_is_blocked() {
    let carla = called_by_carla(json!({})).await;
    let owner = carla.as_role(json!({"role": "owner"})).await;
    let id = carla.book(json!({})).await;
    assert!(!is_flagged(&carla, &id).await);
    let block = done(owner.call("block_time", json!({"date": WED, "professionalId": "ana"})).await);
    assert!(block["conflicts"][0]["needsChange"] == true && is_flagged(&carla, &id).await);
    done(owner.call("block_time", json!({"undo": block["blockId"]})).await);
    assert!(!is_flagged(&carla, &id).await);

    // Staff have decided that it stands.
    done(owner.call("block_time", json!({"date": WED, "professionalId": "ana"})).await);
    done(carla.staff("dismiss", json!({"id": id})).await);
    assert!(!is_flagged(&carla, &id).await);
}

#[tokio::test]
async fn a_booking_whose_person_has_left_moves_to_a_colleague_once_the_customer_agrees() {
    let carla = called_by_carla(json!({})).await;
    let id = carla.book(json!({"staff": "bia"})).await;
    let mut config = salon();
    config["staff"] = json!([config["staff"][0]]);
    done(carla.staff("apply", json!({"config": config})).await);
    assert!(is_flagged(&carla, &id).await);

    let found = done(carla.call("find_slots", json!({"booking_id": id, "date": THU})).await);
    assert_eq!(found["earliest"]["staff"], "Ana Lima");
    let to = json!({"booking_id": id, "new_date": THU, "new_time": "09:00"});
    let shown = carla.call("reschedule_booking", to.clone()).await;
    assert_eq!([&shown["status"], &shown["preview"]["staff"]], ["preview", "Ana Lima"]);
    let moved = carla.call("reschedule_booking", with(to, json!({"customer_confirmed": true}))).await;
    assert_eq!((outcome(&moved), &moved["booking"]["needs_change"]), ("rescheduled", &Value::Null));
}
