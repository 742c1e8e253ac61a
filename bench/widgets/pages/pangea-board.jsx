import { DragDropContext, Draggable, Droppable } from "@hello-pangea/dnd";
import { FRUIT } from "./_page.js";
import { mount } from "./_react.jsx";

function moved(board, { source, destination }) {
  const next = structuredClone(board);
  if (destination)
    next[destination.droppableId].splice(destination.index, 0, ...next[source.droppableId].splice(source.index, 1));
  return next;
}

const Card = ({ name, index }) => (
  <Draggable draggableId={name} index={index}>
    {({ innerRef, draggableProps, dragHandleProps }) => (
      <div ref={innerRef} {...draggableProps} {...dragHandleProps} style={{ padding: 16, ...draggableProps.style }}>
        {name}
      </div>
    )}
  </Draggable>
);

mount({ Ordered: FRUIT.slice(0, 3), Packed: FRUIT.slice(3), Sent: [] }, (board, set) => (
  <DragDropContext onDragEnd={(result) => set(moved(board, result))}>
    <div style={{ display: "flex", gap: 20 }}>
      {Object.entries(board).map(([title, cards]) => (
        <Droppable key={title} droppableId={title}>
          {({ innerRef, droppableProps, placeholder }) => (
            <div ref={innerRef} {...droppableProps} style={{ width: 240, minHeight: 300 }}>
              <h3>{title}</h3>
              {cards.map((name, index) => (
                <Card key={name} name={name} index={index} />
              ))}
              {placeholder}
            </div>
          )}
        </Droppable>
      ))}
    </div>
  </DragDropContext>
));
