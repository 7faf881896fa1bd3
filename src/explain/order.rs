//! A stable sort that is compiled once. The standard one adds kilobytes to the page's bundle for
//! each place that calls it.

use std::cmp::Ordering;

pub trait Order<T> {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K);
}

impl<T> Order<T> for Vec<T> {
    fn order_by<K: Ord>(&mut self, key: impl Fn(&T) -> K) {
        let order = ranking(self.len(), &|a, b| key(&self[a]).cmp(&key(&self[b])));
        let mut items: Vec<_> = self.drain(..).map(Some).collect();
        self.extend(order.into_iter().filter_map(|index| items[index].take()));
    }
}

fn ranking(length: usize, compare: &dyn Fn(usize, usize) -> Ordering) -> Vec<usize> {
    let mut order: Vec<_> = (0..length).collect();
    order.sort_by(|a, b| compare(*a, *b));
    order
}
