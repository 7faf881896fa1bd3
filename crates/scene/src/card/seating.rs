//! Which volume sits in which slot. A volume keeps its slot for as long as it holds one.

use std::rc::Rc;

use model::cluster::{Cluster, Name, Pod};
use model::sim::{Key, Moment, Trace, What};

fn take_seat(seats: &mut Vec<Option<Name>>, volume: Name) {
    let seat = Some(volume);
    match seats.iter().position(Option::is_none) {
        _ if seats.contains(&seat) => {}
        Some(free) => seats[free] = seat,
        None => seats.push(seat),
    }
}

fn take_seats(seats: &mut Vec<Option<Name>>, cluster: &Cluster, pod: &Pod) {
    let volumes = cluster.volumes_of(pod).into_iter().filter(|volume| !volume.driver.is_empty());
    volumes.for_each(|volume| take_seat(seats, volume.name));
}

/// A volume takes the first free slot when its Pod is bound, or has one from the start. It gives
/// that up once no Pod there uses it and its attachment has gone.
pub fn seats(trace: &Trace, moment: Moment, node: &str) -> Vec<Option<Name>> {
    let (mut seats, first) = (Vec::new(), &trace.states[0].cluster);
    for pod in first.pods.iter().filter(|pod| pod.is_on(node) && !pod.is_finished()) {
        take_seats(&mut seats, first, pod);
    }
    for attachment in first.attachments.iter().filter(|it| *it.node == *node) {
        take_seat(&mut seats, attachment.volume);
    }
    let changes = trace.changes.iter().take_while(|change| change.at.state <= moment.state);
    for change in changes.filter(|change| change.about.concerns(Key::Node(node))) {
        let cluster = &trace.state(change.at).cluster;
        match (change.what, &change.about.pod) {
            (What::PodBound, Some(pod)) => take_seats(&mut seats, cluster, pod),
            (What::PodGone | What::PodFailed | What::Detached, _) => {
                for seat in &mut seats {
                    seat.take_if(|volume| {
                        cluster.attachments.get_in(volume, node).is_none()
                            && user(cluster, volume, node).is_none()
                    });
                }
            }
            _ => {}
        }
    }
    while seats.pop_if(|seat| seat.is_none()).is_some() {}
    seats
}

pub fn user<'a>(cluster: &'a Cluster, volume: &str, node: &str) -> Option<&'a Rc<Pod>> {
    let mut pods = cluster.pods.iter().filter(|pod| pod.is_on(node) && !pod.is_finished());
    pods.find(|pod| cluster.uses(pod, volume))
}
