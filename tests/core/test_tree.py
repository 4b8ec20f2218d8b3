import shutil
import subprocess

import pytest
from py_trees.blackboard import Blackboard

from rtsai.core.blackboard import Key
from rtsai.core.drawing import dot_tree, text_tree
from rtsai.core.nodes import Each, Leaf, Selector, Sequence
from rtsai.core.tree import Tree

MOOD = Key[str]("mood")


class Is(Leaf):
    mood = MOOD.read()

    def act(self):
        if self.mood == "unsure":
            return self.wait("thinking")
        return (
            self.succeed("so it is") if self.mood == self.name else self.fail("it is {}", self.mood)
        )


def grown():
    choice = Selector("either", [Is("glad"), Is("sad")])
    return Tree(Each("root", [Sequence("both", [Is("sad"), Is("sad")]), choice]))


def statuses(tree, mood):
    tree[MOOD] = mood
    tree.tick()
    return " ".join(trace.status[:4] for trace in tree.explain())


def test_composites_stop_where_they_should_and_no_status_outlives_its_tick():
    tree = grown()
    assert statuses(tree, "sad") == "succ succ succ succ succ fail succ"
    assert statuses(tree, "glad") == "succ fail fail skip succ succ skip"
    assert [trace.reason for trace in tree.explain()][1:4] == ["it is glad", "it is glad", ""]
    assert statuses(tree, "unsure") == "succ runn runn skip runn runn skip"


def test_each_tree_has_a_blackboard_of_its_own_and_registers_nothing():
    clients = len(Blackboard.clients)
    first, second = grown(), grown()
    first[MOOD], second[MOOD] = "glad", "sad"
    assert (first[MOOD], len(Blackboard.clients)) == ("glad", clients)


def test_a_node_cannot_write_what_it_has_declared_only_to_read():
    with pytest.raises(AttributeError, match="only that it reads 'mood'"):
        grown().root.children[0].children[0].mood = "sly"


def test_a_reason_is_put_together_only_when_somebody_asks():
    class Loud:
        def __format__(self, spec):
            asked.append(spec)
            return "loud"

    asked, tree = [], Tree(Is("glad"))
    tree[MOOD] = Loud()
    tree.tick()
    assert asked == []
    assert tree.explain()[0].reason == "it is loud"


def test_a_text_tree_marks_each_kind_of_node():
    assert text_tree(grown().root).splitlines()[:3] == [
        "[*] root",
        "    [>] both",
        "         -  sad",
    ]


def test_a_designers_text_stays_text_in_dot(require):
    require(shutil.which("dot"), "Graphviz")
    source = dot_tree(Each('a"]; b -> c; \\', [Is("<b>&amp;\\N")]))
    svg = subprocess.run(["dot", "-Tsvg"], input=source, capture_output=True, text=True, check=True)
    assert svg.stdout.count('class="node"') == 2
    assert "&lt;b&gt;&amp;amp;\\N" in svg.stdout
