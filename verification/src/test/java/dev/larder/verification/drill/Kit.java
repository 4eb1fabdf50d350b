package dev.larder.verification.drill;

import dev.larder.verification.drill.history.Op;
import dev.larder.verification.drill.naive.CarelessSubject;
import dev.larder.verification.drill.naive.NaiveSubject;
import dev.larder.verification.drill.work.LarderSubject;
import dev.larder.verification.drill.work.Post;
import dev.larder.verification.drill.work.Subject;
import java.util.List;
import java.util.stream.Stream;

/** The code that a drill is about: Larder, or something that the checkers must catch. */
enum Kit {
    LARDER,
    NAIVE,
    CARELESS;

    Subject connect(Post post) {
        return switch (this) {
            case LARDER -> new LarderSubject(post);
            case NAIVE -> new NaiveSubject(post);
            case CARELESS -> new CarelessSubject(post);
        };
    }

    /** What every client must succeed in after every fault. */
    List<Op> vitalOps() {
        return switch (this) {
            case LARDER -> List.of(Op.PUSH, Op.PEEK, Op.INVALIDATE, Op.DEDUCT);
            case NAIVE -> List.of(Op.PUSH, Op.READ, Op.INVALIDATE, Op.DEDUCT);
            case CARELESS -> List.of(Op.PUSH);
        };
    }

    /** What some client must succeed in at some time. */
    List<Op> ops() {
        return this == LARDER
                ? Stream.of(Op.values()).filter(op -> op.area() != Op.Area.NOTE).toList()
                : vitalOps();
    }
}
