"""A turn detector for LiveKit Agents.

AgentSession(stt=..., turn_handling={"turn_detection": TurnDetector(virgule.Restorer("english"))})
"""

import asyncio

from livekit.agents import llm

import virgule


class TurnDetector:
    """Makes a session wait for its longest endpointing delay while a turn seems unfinished."""

    model, provider = "end_of_turn", "virgule"

    def __init__(self, restorer: virgule.Restorer) -> None:
        self._restorer = restorer

    async def supports_language(self, language: str | None) -> bool:
        return not language or language.partition("-")[0].lower() in self._restorer.languages

    async def unlikely_threshold(self, language: str | None) -> float:
        return 0.5

    async def predict_end_of_turn(
        self, chat_ctx: llm.ChatContext, *, timeout: float | None = None
    ) -> float:
        turn: list[str] = []
        for item in chat_ctx.items:
            if item.type == "message":
                turn = [*turn, item.text_content or ""] if item.role == "user" else []
        judging = asyncio.to_thread(self._restorer.end_of_turn, " ".join(turn))
        return await asyncio.wait_for(judging, timeout)
