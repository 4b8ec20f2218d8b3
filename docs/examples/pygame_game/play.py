"""Play against the computer: python play.py [easy|normal|hard]"""

import argparse
from pathlib import Path

import pygame
from adapter import Adapter
from pygame import Rect, Vector2
from world import FRAME, HEIGHT, KINDS, NOBODY, WIDTH, Thing

from rtsai import RtsAi, load_plans
from rtsai.hosts.game import Seat, Setup

YOU, COMPUTER = "blue", "red"
COLOURS = {YOU: "#56b4e9", COMPUTER: "#e8743b", NOBODY: "#f0e442"}
BAR = Rect(0, HEIGHT, WIDTH, 70)
HELP = "Click or drag to select. Right-click a mine, a site, a foe or the ground. Raze their hall!"


def box(thing: Thing) -> Rect:
    aside = Vector2(6 * thing.kind.is_unit, 0).rotate(137.5 * thing.id)  # Units may share a spot.
    return Rect(0, 0, thing.kind.size, thing.kind.size).move_to(center=thing.at + aside)


class Window:
    def __init__(self, difficulty: str) -> None:
        host = Adapter(Setup((Seat(YOU, team=1), Seat(COMPUTER, team=2, ai=difficulty))))
        self.ai = RtsAi(host, plans=load_plans(Path(__file__).with_name("plans")))
        self.ai.on("rts.ai.wave", self.warn)

        self.world = host.world
        self.screen = pygame.display.set_mode((WIDTH, BAR.bottom))
        self.font = pygame.Font(None, 20)
        self.news = HELP
        self.selected: list[int] = []
        self.placing: str | None = None
        self.drag: tuple[int, int] | None = None

    def warn(self, wave: dict[str, object]) -> None:
        self.news = f"Wave {wave['wave']}: {wave['size']} enemies are on their way!"

    def frame(self) -> None:
        for event in pygame.event.get():
            if event.type == pygame.QUIT:
                raise SystemExit
            if event.type == pygame.MOUSEBUTTONUP and self.drag:
                self.select(self.dragged(event.pos))
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_LEFT:
                self.click(event.pos)
            elif event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
                self.command(event.pos)
        if self.world.losers:
            self.news = "You have lost." if YOU in self.world.losers else "You have won!"
        else:
            self.ai.update()
            self.world.step()

    def buttons(self) -> list[tuple[Rect, Thing, str]]:
        """What the first selected thing can make."""
        return [
            (Rect(220 + 140 * place, BAR.top + 8, 130, 30), maker, name)
            for maker in [t for t in self.world.of(YOU) if t.id in self.selected][:1]
            for place, name in enumerate(maker.kind.makes)
        ]

    def click(self, pos: tuple[int, int]) -> None:
        for rect, maker, name in self.buttons():
            if rect.collidepoint(pos) and maker.kind.is_unit:
                self.placing = name
            elif rect.collidepoint(pos):
                self.world.train(YOU, maker.id, name)
        if BAR.collidepoint(pos):
            return
        if self.placing:
            self.world.found(YOU, self.selected[0], self.placing, Vector2(pos))
            self.placing = None
        else:
            self.drag = pos

    def dragged(self, pos: tuple[int, int]) -> Rect:
        return Rect(self.drag or pos, (1, 1)).union(Rect(pos, (1, 1)))

    def select(self, area: Rect) -> None:
        inside = [thing for thing in self.world.of(YOU) if area.colliderect(box(thing))]
        self.selected = [t.id for t in inside if t.kind.is_unit] or [t.id for t in inside[:1]]
        self.drag = None

    def command(self, pos: tuple[int, int]) -> None:
        self.placing = None
        for thing in self.world.things.values():
            if box(thing).collidepoint(pos) and (task := self.world.task_for(YOU, thing)):
                self.world.set_on(YOU, self.selected, task, thing.id)
                return
        self.world.send(YOU, self.selected, "raid", Vector2(pos))

    def draw(self) -> None:
        screen, mouse = self.screen, pygame.mouse.get_pos()
        screen.fill("#2b4630")
        for thing in sorted(self.world.things.values(), key=lambda thing: thing.kind.is_unit):
            self.draw_thing(thing)
        if self.drag:
            pygame.draw.rect(screen, "white", self.dragged(mouse), 1)
        if self.placing:
            size, fits = KINDS[self.placing].size, self.world.fits(self.placing, Vector2(mouse))
            ghost = Rect(0, 0, size, size).move_to(center=mouse)
            pygame.draw.rect(screen, "white" if fits else "red", ghost, 1)
        screen.fill("#181c20", BAR)
        mouths, fed = self.world.mouths(YOU)
        self.write(f"Gold {self.world.gold[YOU]}    Units {mouths}/{fed}", (110, BAR.top + 23))
        self.write(self.news, (BAR.centerx, BAR.top + 54))
        for rect, _, name in self.buttons():
            pygame.draw.rect(screen, "#39434d", rect, border_radius=4)
            self.write(f"{name} ({KINDS[name].price})", rect.center)
        pygame.display.flip()

    def draw_thing(self, thing: Thing) -> None:
        rect, kind, colour = box(thing), thing.kind, COLOURS[thing.side]
        radius = kind.size // 2 if kind.is_unit else 3
        pygame.draw.rect(self.screen, colour, rect, 2 * (thing.built < 1), radius)
        pygame.draw.rect(self.screen, "black", rect.inflate(2, 2), 1, radius + 1)
        if thing.id in self.selected:
            pygame.draw.rect(self.screen, "white", rect.inflate(6, 6), 1, radius + 3)
        if (share := min(thing.hp / kind.hp, thing.built)) < 1:
            self.screen.fill("white", (rect.left, rect.top - 6, rect.width * share, 3))
        if kind.is_unit:
            self.write(kind.name[0].replace("p", ""), rect.center, "black")
        else:
            self.write(kind.name + " +" * len(thing.queue), (rect.centerx, rect.bottom + 9))

    def write(self, text: str, centre: tuple[int, int], colour: str = "white") -> None:
        image = self.font.render(text, True, colour)
        self.screen.blit(image, image.get_rect(center=centre))


def main() -> None:
    parser = argparse.ArgumentParser(description="A small RTS against rtsai.")
    parser.add_argument("difficulty", nargs="?", default="easy", choices=["easy", "normal", "hard"])
    difficulty = parser.parse_args().difficulty
    pygame.init()
    pygame.display.set_caption(f"You against {difficulty}")
    window, clock = Window(difficulty), pygame.Clock()
    while True:
        window.frame()
        window.draw()
        clock.tick(1 / FRAME)


if __name__ == "__main__":
    main()
