//! What passes between a machine and its scene around a call: held values before, and after it
//! properties, the pose and signals.

use godot::classes::Engine;
use godot::prelude::*;
use kinestate::view::MachineView;

use super::host::Notice;
use super::pointer::PointerSource;
use super::runner::Runner;
use super::stage::DrivenNodes;

impl Runner {
    /// Finds the nodes if they have changed, and gives the machine their held values.
    pub(super) fn prepare(&self) {
        let (Ok(mut stage), true) = (self.stage.try_borrow_mut(), self.machine_mut().is_ok())
        else {
            return;
        };
        self.renew(&mut stage);
        // Until the nodes have been told, their values are older than the machine's.
        let bindings = stage.as_mut().and_then(|it| it.bindings.as_mut());
        if let Some(bindings) = bindings.filter(|_| !self.is_put_off.get()) {
            _ = self.machine().map(|machine| bindings.note_held(&machine));
            bindings.read_held();
            _ = self.machine_mut().map(|mut machine| bindings.hold(&mut machine));
        }
    }

    fn renew(&self, stage: &mut Option<DrivenNodes>) {
        if self.needs_new_stage.take() || stage.as_ref().is_none_or(|it| it.is_stale(&self.node)) {
            let mut problems = Vec::new();
            let old = std::mem::replace(stage, self.new_stage(&mut problems));
            let new_pose = stage.as_mut().and_then(|it| it.pose.as_mut());
            if let Some((new, old)) = new_pose.zip(old.and_then(|it| it.pose)) {
                new.take_over_from(&old);
            }
            self.follow_pointer(&mut problems);
            self.report_once(problems);
        }
    }

    pub(super) fn new_stage(&self, problems: &mut Vec<String>) -> Option<DrivenNodes> {
        let ((chart, resource, _), wiring) =
            (self.loaded.borrow().clone()?, self.wiring.borrow().clone());
        Some(DrivenNodes::new(&self.node, &wiring, (&chart, &resource), problems))
    }

    fn follow_pointer(&self, problems: &mut Vec<String>) {
        let path = self.wiring.borrow().pointer_source.clone();
        let has_listeners = self.chart().is_some_and(|chart| chart.view().has_listeners());
        let node = self.node.get_node_or_null(&path).filter(|_| has_listeners);
        let known = self.pointer.take().zip(node.as_ref()).filter(|(it, node)| it.is_on(node));
        let source = known.map(|it| it.0).or_else(|| PointerSource::new(node?, &self.node));
        if source.is_none() && has_listeners && !path.is_empty() && self.node.is_inside_tree() {
            problems.push(format!(
                "its `pointer_source`, `{path}`, is no control and no collision object"
            ));
        }
        *self.pointer.borrow_mut() = source;
    }

    /// Writes the machine's values and pose, and then emits its signals. A call from inside leaves
    /// that to the one around it.
    pub(super) fn tell(&self) {
        if self.is_physics_reporting() {
            if !self.is_put_off.replace(true) {
                super::defer(&self.node, Self::tell_now);
            }
        } else {
            self.tell_now();
        }
    }

    /// While Godot reports collisions, as in `area_entered`, it lets no shape or area be switched.
    fn is_physics_reporting(&self) -> bool {
        // The engine counts a step before those reports, and the tree after them.
        let engine = Engine::singleton();
        let is_ahead_of =
            |tree: Gd<SceneTree>| engine.get_physics_frames() > tree.get_frame().cast_unsigned();
        engine.is_in_physics_frame()
            && self.node.is_inside_tree()
            && is_ahead_of(self.node.get_tree())
    }

    fn tell_now(&self) {
        let Ok(mut stage) = self.stage.try_borrow_mut() else { return };
        let mut may_be_stale = self.is_put_off.take() | self.has_run_script.take();
        loop {
            if may_be_stale {
                self.renew(&mut stage);
            }
            stage.iter_mut().for_each(|stage| self.show(stage));
            // A setter that has called the machine gets to see the result too.
            may_be_stale = self.has_run_script.take();
            if !may_be_stale {
                break;
            }
        }
        drop(stage);
        self.emit_notices();
    }

    fn show(&self, stage: &mut DrivenNodes) {
        let Ok(mut machine) = self.machine_mut() else { return };
        stage.bindings.iter_mut().for_each(|bindings| bindings.collect(&mut machine));
        stage.pose.iter_mut().for_each(|pose| pose.collect(MachineView::of(machine.instance())));
        drop(machine);
        let mut problems = Vec::new();
        stage.bindings.iter_mut().for_each(|bindings| bindings.apply(&mut problems));
        stage.pose.iter_mut().for_each(|pose| pose.apply());
        self.report_once(problems);
    }

    fn emit_notices(&self) {
        let Ok(_emitting) = self.emitting.try_borrow_mut() else { return };
        let next = || self.notices.borrow_mut().pop_front();
        while let Some(Notice { signal, name, details }) = next() {
            let was_freed = self.node.is_queued_for_deletion() && !self.node.is_inside_tree();
            let arguments: Vec<_> =
                [name.to_variant()].into_iter().chain(details.map(|it| it.to_variant())).collect();
            if !was_freed {
                self.node.clone().emit_signal(signal, &arguments);
            }
        }
    }
}
